package job

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/files/input"
)

// outputs hands out the files that the job was given to write.
type outputs struct {
	names []string
	files []*input.File

	mu      sync.Mutex
	written []int
}

func (o *outputs) open(name string) (io.WriteCloser, error) {
	i := slices.Index(o.names, name)
	if i < 0 {
		return nil, fmt.Errorf("the job was given no file for %s", name)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.written = append(o.written, i)
	return o.files[i].Handle, nil
}
