package server

import (
	"os"

	"github.com/truthscore/truthscore/internal/files/input"
)

// chunkBytes keeps a message far below the 4 MiB that stock clients accept.
const chunkBytes = 1 << 20

// scratch returns an empty file for a job to write an output to. It has no name on
// disk, and lasts until the inputs are released. Sent from there, an output of any
// size costs no memory and keeps no worker waiting for the client.
func (in *inputs) scratch(name string) (*input.File, error) {
	handle, err := os.CreateTemp("", "truthscore-")
	if err != nil {
		return nil, err
	}
	return in.add(name, heldPrivately(handle, "")), os.Remove(handle.Name())
}

// sendChunks passes the content of file to send, which may keep each chunk. An empty
// file gives one empty chunk.
func sendChunks(file *input.File, send func(chunk []byte) error) error {
	info, err := file.Handle.Stat()
	if err != nil {
		return err
	}
	for offset := int64(0); offset == 0 || offset < info.Size(); offset += chunkBytes {
		chunk := make([]byte, min(chunkBytes, info.Size()-offset))
		if _, err := file.Handle.ReadAt(chunk, offset); err != nil {
			return err
		}
		if err := send(chunk); err != nil {
			return err
		}
	}
	return nil
}
