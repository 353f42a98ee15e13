package worker

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/fxamacker/cbor/v2"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
)

// A pool and its worker share a Unix stream socket. The pool sends a job frame
// and then the job's descriptors. The worker answers with any number of progress
// frames and one of the other three. A frame is a tag, a length and CBOR.
type tag byte

const (
	tagJob tag = iota + 1
	tagProgress
	tagResult
	tagFailure
	tagPanic

	frameHeaderSize = 1 + 8
	// descriptorsPerMessage is Linux's SCM_MAX_FD.
	descriptorsPerMessage = 253
)

// errHungUp means that the other process has gone.
var errHungUp = errors.New("connection lost")

type jobFrame struct {
	Kind    string
	Request []byte
	Files   []fileLabel
}

type fileLabel struct {
	Name, ID string
	Open     bool
}

// failureFrame is an error in transit. One with no Reason is not a *fault.Error.
type failureFrame struct {
	Reason         fault.Reason
	Message, Cause string
}

func describe(err error) failureFrame {
	known, ok := fault.From(err)
	if !ok {
		return failureFrame{Cause: err.Error()}
	}
	frame := failureFrame{Reason: known.Reason, Message: known.Message}
	if cause := known.Unwrap(); cause != nil {
		frame.Cause = cause.Error()
	}
	return frame
}

func (f failureFrame) err() error {
	if f.Reason == "" {
		return errors.New(f.Cause)
	}
	known := fault.New(f.Reason, "%s", f.Message)
	if f.Cause == "" {
		return known
	}
	return known.Because(errors.New(f.Cause))
}

// The decoder checks that a message is whole before it allocates, so a claimed
// length costs nothing and the frame's size is the only limit needed.
var decoder = sync.OnceValues(cbor.DecOptions{
	MaxArrayElements: math.MaxInt32,
	MaxMapPairs:      math.MaxInt32,
	UTF8:             cbor.UTF8DecodeInvalid,
}.DecMode)

func decode(body []byte, into any) error {
	mode, err := decoder()
	if err != nil {
		return err
	}
	return mode.Unmarshal(body, into)
}

func encode(value any) ([]byte, error) { return cbor.Marshal(value) }

func writeFrame(w io.Writer, t tag, value any) error {
	buffer := bytes.NewBuffer(make([]byte, frameHeaderSize, 1024))
	if err := cbor.MarshalToBuffer(value, buffer); err != nil {
		return err
	}
	frame := buffer.Bytes()
	frame[0] = byte(t)
	binary.LittleEndian.PutUint64(frame[1:], uint64(len(frame)-frameHeaderSize))
	if _, err := w.Write(frame); err != nil {
		return fmt.Errorf("%w: %w", errHungUp, err)
	}
	return nil
}

func readFrame(r io.Reader, limit int64) (tag, []byte, error) {
	var header [frameHeaderSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, fmt.Errorf("%w: %w", errHungUp, err)
	}
	size := binary.LittleEndian.Uint64(header[1:])
	if size > uint64(limit) {
		return 0, nil, fault.New(fault.LimitExceeded, "the job's result is larger than the limit of %d MiB", limit>>20)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body); err != nil {
		return 0, nil, fmt.Errorf("%w: %w", errHungUp, err)
	}
	return tag(header[0]), body, nil
}

func sendJob(conn *net.UnixConn, t task) error {
	job := jobFrame{Kind: t.kind, Request: t.request}
	var descriptors []int
	for _, file := range t.files {
		job.Files = append(job.Files, fileLabel{file.Name, file.ID, file.Handle != nil})
		if file.Handle != nil {
			descriptors = append(descriptors, int(file.Handle.Fd()))
		}
	}
	if err := writeFrame(conn, tagJob, job); err != nil {
		return err
	}
	for batch := range slices.Chunk(descriptors, descriptorsPerMessage) {
		_, _, err := conn.WriteMsgUnix([]byte{0}, syscall.UnixRights(batch...), nil)
		if errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, net.ErrClosed) {
			return fmt.Errorf("%w: %w", errHungUp, err)
		} else if err != nil {
			return fmt.Errorf("send files: %w", err)
		}
	}
	return nil
}

func receiveJob(conn *net.UnixConn) (jobFrame, []input.File, error) {
	var job jobFrame
	_, body, err := readFrame(conn, math.MaxInt64)
	if err != nil {
		return job, nil, err
	}
	if err := decode(body, &job); err != nil {
		return job, nil, err
	}
	files := make([]input.File, len(job.Files))
	var batch []int
	for i, label := range job.Files {
		files[i] = input.File{Name: label.Name, ID: label.ID}
		if !label.Open {
			continue
		}
		if len(batch) == 0 {
			if batch, err = receiveDescriptors(conn); err != nil {
				return job, nil, err
			}
		}
		files[i].Handle, batch = os.NewFile(uintptr(batch[0]), label.Name), batch[1:]
	}
	return job, files, nil
}

func receiveDescriptors(conn *net.UnixConn) ([]int, error) {
	control := make([]byte, syscall.CmsgSpace(4*descriptorsPerMessage))
	_, n, flags, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseSocketControlMessage(control[:n])
	if err != nil || len(messages) != 1 || flags&syscall.MSG_CTRUNC != 0 {
		return nil, errors.Join(errors.New("the job's files did not all arrive; is the limit on open files too low?"), err)
	}
	return syscall.ParseUnixRights(&messages[0])
}

// connect turns one end of a socket pair into a connection, and closes the file.
func connect(socket *os.File) (*net.UnixConn, error) {
	defer socket.Close()
	conn, err := net.FileConn(socket)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}
