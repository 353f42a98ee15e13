package client_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/store"
	"github.com/truthscore/truthscore/server"
)

// BenchmarkUpload sends files that a real server on loopback has never seen.
func BenchmarkUpload(b *testing.B) {
	for _, shape := range []struct{ files, mebibytes int }{{20, 1}, {1, 256}} {
		b.Run(fmt.Sprintf("%dx%dMiB", shape.files, shape.mebibytes), func(b *testing.B) {
			files, err := store.Open(b.TempDir(), 1<<30)
			check(b, err)
			s, err := server.New(server.Config{Store: files})
			check(b, err)
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			check(b, err)
			go func() { _ = s.Serve(listener) }()
			defer s.Stop()
			c, err := client.New([]string{listener.Addr().String()}, client.Options{})
			check(b, err)
			defer c.Close()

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

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
