package vcf

import (
	"cmp"
	"slices"
	"strings"
)

// mostCached bounds each cache below, against a file of ever-new keys.
const mostCached = 4096

// keyCache reads INFO, FILTER and FORMAT. Callers repeat a few spellings of these
// all through a file, so each is worked out once.
type keyCache struct {
	header  *header
	info    map[string]*infoKey
	filters map[string]*filterList
	formats map[string]*layout

	// What the last record had, which the next is likely to have too.
	beforeInfo infoKey
	filter     *filterList
	format     *layout
	record     int
}

func newKeyCache(h *header) keyCache {
	return keyCache{header: h, info: map[string]*infoKey{}, filters: map[string]*filterList{}, formats: map[string]*layout{}}
}

func cached[T any](cache map[string]*T, text []byte, work func(string) *T) *T {
	value := cache[string(text)]
	if value == nil {
		value = work(string(text))
		if len(cache) < mostCached {
			cache[string(text)] = value
		}
	}
	return value
}

// lineOddities are those of a single line.
type lineOddities struct{ undeclaredKey, repeatedInfoKey, textInInteger, importFail bool }

func (l lineOddities) addTo(o *Oddities) {
	if l.undeclaredKey {
		o.UndeclaredKey++
	}
	if l.repeatedInfoKey {
		o.RepeatedInfoKey++
	}
	if l.textInInteger {
		o.TextInInteger++
	}
}

type infoKey struct {
	name                          string
	declared, isEnd, isImportFail bool
	// next followed this key when it was last seen, in record seenIn.
	next   *infoKey
	seenIn int
}

// opens reports whether field starts with this key.
func (k *infoKey) opens(field []byte) bool {
	n := len(k.name)
	return len(field) >= n && string(field[:n]) == k.name && (len(field) == n || field[n] == '=' || field[n] == ';')
}

// readInfo returns INFO/END as Record.End has it.
func (c *keyCache) readInfo(info []byte, odd *lineOddities) (end int32) {
	if string(info) == "." {
		return 0
	}
	c.record++
	for previous := &c.beforeInfo; len(info) > 0; previous = previous.next {
		if previous.next == nil || !previous.next.opens(info) {
			field, _ := cut(info, ';')
			name, _ := cut(field, '=')
			previous.next = cached(c.info, name, func(name string) *infoKey {
				_, declared := c.header.info[name]
				return &infoKey{name: name, declared: declared || name == "", isEnd: name == "END", isImportFail: declared && name == "IMPORT_FAIL"}
			})
		}
		key := previous.next
		var value []byte
		value, info = cutLong(info[len(key.name):], ';')
		if key.isEnd && end == 0 && len(value) > 0 {
			number, _ := leadingNumber(value[1:])
			end = cmp.Or(int32(min(number, maxPos)), NoEnd)
		}
		odd.importFail = odd.importFail || key.isImportFail
		odd.undeclaredKey = odd.undeclaredKey || !key.declared
		odd.repeatedInfoKey = odd.repeatedInfoKey || key.seenIn == c.record
		key.seenIn = c.record
	}
	return end
}

type filterList struct {
	written, names string
	declared       bool
}

// readFilter returns the FILTER column as Record.Filter has it.
func (c *keyCache) readFilter(column []byte, odd *lineOddities) string {
	if c.filter == nil || c.filter.written != string(column) {
		c.filter = cached(c.filters, column, c.newFilterList)
	}
	odd.undeclaredKey = odd.undeclaredKey || !c.filter.declared
	return c.filter.names
}

func (c *keyCache) newFilterList(written string) *filterList {
	list := &filterList{written: written, declared: true}
	if strings.TrimSpace(written) == "." {
		return list
	}
	var names []string
	for name := range strings.SplitSeq(written, ";") {
		name = strings.TrimSpace(name)
		_, declared := c.header.filter[name]
		if !declared && strings.EqualFold(name, "PASS") {
			name = "PASS"
		}
		if name != "" {
			names, list.declared = append(names, name), list.declared && declared
		}
	}
	list.names = strings.Join(names, ";")
	return list
}

// withSampleFilters adds to filter the names of FORMAT/FT that it lacks, other than PASS.
func (c *keyCache) withSampleFilters(filter string, ft []byte, odd *lineOddities) string {
	if string(ft) == "PASS" {
		return filter
	}
	names := FilterNames(filter)
	for name := range strings.SplitSeq(string(ft), ";") {
		if name != "" && name != "PASS" && !slices.Contains(names, name) && len(names) < mostCached {
			_, declared := c.header.filter[name]
			names, odd.undeclaredKey = append(names, name), odd.undeclaredKey || !declared
		}
	}
	return strings.Join(names, ";")
}
