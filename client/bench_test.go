package client_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkUpload sends files that a real server on loopback has never seen.
func BenchmarkUpload(b *testing.B) {
	for _, shape := range []struct{ files, mebibytes int }{{20, 1}, {1, 256}} {
		b.Run(fmt.Sprintf("%dx%dMiB", shape.files, shape.mebibytes), func(b *testing.B) {
			c := connect(b, serveFiles(b, 1<<30).address)
			content, dir := make([]byte, shape.mebibytes<<20), b.TempDir()
			paths := make([]string, shape.files)
			for i := range paths {
				paths[i] = filepath.Join(dir, fmt.Sprint(i))
				check(b, os.WriteFile(paths[i], content, 0o600))
			}
			b.SetBytes(int64(shape.files * len(content)))
			for b.Loop() {
				for _, path := range paths {
					file, err := os.OpenFile(path, os.O_WRONLY, 0)
					check(b, err)
					fmt.Fprint(file, rand.Uint64())
					check(b, file.Close())
				}
				_, err := c.Send(b.Context(), paths...)
				check(b, err)
			}
		})
	}
}
