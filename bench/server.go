package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
)

// timeOnServer times a client of a server that has never seen a file, so that no
// run gains from the one before. The client finds it through TRUTHSCORE_SERVER.
func (b *bench) timeOnServer(run func(client func(command ...string) *exec.Cmd, server int, watchMemory bool) (measurement, error)) (measurement, error) {
	return b.median(func(watchMemory bool) (measurement, error) {
		state, err := os.MkdirTemp(b.Dir, "state")
		if err != nil {
			return measurement{}, err
		}
		defer os.RemoveAll(state)
		server := exec.Command(b.Binary, "serve", "--listen", "127.0.0.1:0", "--state-dir", state)
		address, err := listen(server)
		if err != nil {
			return measurement{}, err
		}
		defer func() {
			_ = server.Process.Kill()
			_ = server.Wait()
		}()
		return run(func(command ...string) *exec.Cmd {
			cmd := exec.Command(command[0], command[1:]...)
			cmd.Env = append(os.Environ(), "TRUTHSCORE_SERVER="+address, "TRUTHSCORE_STATE_DIR="+state+"/client", "PYTHONPATH=client/python/src")
			return cmd
		}, server.Process.Pid, watchMemory)
	})
}

// timeClient is timeOnServer for one command, start to finish.
func (b *bench) timeClient(command ...string) (measurement, error) {
	return b.timeOnServer(func(client func(...string) *exec.Cmd, server int, watchMemory bool) (measurement, error) {
		return runOnce(client(command...), watchMemory, server)
	})
}

// listen starts a server and returns the address that it logs.
func listen(server *exec.Cmd) (string, error) {
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", err
	}
	listening := regexp.MustCompile(`msg=listening address=(\S+)`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }() // ends with the server
			return match[1], nil
		}
	}
	return "", errors.Join(errors.New("the server did not start"), server.Wait())
}
