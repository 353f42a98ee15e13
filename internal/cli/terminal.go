package cli

import (
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// printable escapes what a terminal would obey instead of showing.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// progressDelay keeps a bar from flashing up for a job that is over in a moment.
const progressDelay = 200 * time.Millisecond

// progress is a bar on stderr. It shows only on a terminal, and is not safe for
// concurrent use.
type progress struct {
	terminal *os.File // It is nil unless stderr is a terminal.
	title    string
	start    time.Time
	bar      *progressbar.ProgressBar // It is nil while nothing is drawn.
}

// newProgress returns a bar, which the caller must clear.
func (a *app) newProgress(title string) *progress {
	p := &progress{title: title, start: time.Now()}
	if file, ok := a.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
	}
	return p
}

// set shows that done of total are done.
func (p *progress) set(done, total int64) {
	if p.terminal == nil || total <= 0 || time.Since(p.start) < progressDelay {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription(p.title),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionThrottle(50*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(min(done, total))
}

// clear erases the bar, so that something else can be printed. The next call of
// set draws it again.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
