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

// readInfo returns INFO/END as Record.End has it, and whether IMPORT_FAIL is set.
func (c *keyCache) readInfo(info []byte, odd *odditySet) (end int32, importFail bool) {
	if string(info) == "." {
		return 0, false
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
		importFail = importFail || key.isImportFail
		odd.note(UndeclaredKey, !key.declared)
		odd.note(RepeatedInfoKey, key.seenIn == c.record)
		key.seenIn = c.record
	}
	return end, importFail
}

type filterList struct {
	written, names string
	oddities       odditySet
}

// readFilter returns the FILTER column as Record.Filter has it.
func (c *keyCache) readFilter(column []byte, odd *odditySet) string {
	if c.filter == nil || c.filter.written != string(column) {
		c.filter = cached(c.filters, column, c.newFilterList)
	}
	*odd |= c.filter.oddities
	return c.filter.names
}

func (c *keyCache) newFilterList(written string) *filterList {
	list := &filterList{written: written}
	list.oddities.note(StraySpace, strings.Contains(written, " "))
	if strings.TrimSpace(written) == "." {
		return list
	}
	var names []string
	for name := range strings.SplitSeq(strings.TrimSuffix(written, ";"), ";") {
		name = strings.TrimSpace(name)
		declared := c.header.declares(name)
		list.oddities.note(UndeclaredKey, !declared)
		if !declared && strings.EqualFold(name, "PASS") {
			name = "PASS"
		}
		if name != "" {
			names = append(names, name)
		}
	}
	list.names = strings.Join(names, ";")
	return list
}

// withSampleFilters adds to filter the names of FORMAT/FT that it lacks, other than PASS.
// An FT that is missing or left off names none.
func (c *keyCache) withSampleFilters(filter string, ft []byte, odd *odditySet) string {
	if string(ft) == "PASS" {
		return filter
	}
	odd.note(OddSampleFilter, len(ft) == 0)
	names := FilterNames(filter)
	inColumn := len(names)
	for _, written := range FilterNames(string(ft)) {
		odd.note(OddSampleFilter, !c.header.declares(written))
		name := strings.TrimSpace(written)
		if name != "" && name != "." && name != "PASS" && !slices.Contains(names, name) && len(names) < mostCached {
			names = append(names, name)
		}
	}
	if len(names) == inColumn {
		return filter
	}
	return filter + beforeSampleFilters + strings.Join(names[inColumn:], ";")
}
