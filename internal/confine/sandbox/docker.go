package sandbox

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
)

// Docker is a [Launcher] for the programs of one image. The engine must run on
// this machine, since it mounts our folders.
type Docker struct{ docker, image string }

// NewDocker fails, saying what to do, unless the engine answers and has the image.
func NewDocker(ctx context.Context, image string) (*Docker, error) {
	docker, err := exec.LookPath("docker")
	if err != nil {
		return nil, fault.New(fault.EngineUnavailable, "docker is not on PATH; install Docker Engine")
	}
	if strings.HasPrefix(image, "-") {
		return nil, fault.New(fault.EngineUnavailable, "%q is not an image reference", image)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var complaint Output
	inspect := exec.CommandContext(ctx, docker, "image", "inspect", image)
	inspect.Stderr = &complaint
	if err := inspect.Run(); err != nil {
		return nil, fault.New(fault.EngineUnavailable, "Docker does not show the image; start its engine and run \"docker pull %s\": %s",
			image, strings.TrimSpace(complaint.String())).Because(err)
	}
	return &Docker{docker, image}, nil
}

// The statuses from 125 to 127 are docker run's own.
const dockerFailed, dockerFoundNoProgram = 125, 127

// Run implements [Launcher].
func (d *Docker) Run(ctx context.Context, c Command) (Exit, error) {
	memory := strconv.FormatInt(c.Limits.Memory, 10)
	args := []string{
		"run", "--rm", "--name", c.Name, "--pull", "never", "--network", "none", "--read-only",
		"--cap-drop", "ALL", "--security-opt", "no-new-privileges",
		"--memory", memory, "--memory-swap", memory, "--pids-limit", strconv.Itoa(c.Limits.Tasks),
		// As ourselves, so that we can read and remove what it writes.
		"--user", fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid()), "--workdir", c.Dir,
	}
	for _, variable := range c.Env {
		args = append(args, "--env", variable)
	}
	for _, m := range c.Mounts {
		args = append(args, "--mount", mountOption(m))
	}
	if c.Program != "" {
		args = append(args, "--entrypoint", c.Program)
	}
	// The client keeps our environment, to find its engine. None of it reaches the container.
	client := exec.Command(d.docker, append(append(args, d.image), c.Args...)...)
	exit, err := supervise(ctx, client, c.Limits)
	if exit.Status >= dockerFailed && exit.Status <= dockerFoundNoProgram {
		return Exit{}, unavailable(exit.Err())
	}
	return exit, err
}

// Cleanup implements [Launcher]. A container outlives the client that started it.
func (d *Docker) Cleanup(name string) []string { return []string{d.docker, "rm", "--force", name} }

// mountOption quotes as CSV, which is how Docker reads --mount.
func mountOption(m Mount) string {
	fields := []string{"type=bind", "source=" + m.Host, "target=" + m.Inside}
	if !m.Writable {
		fields = append(fields, "readonly")
	}
	var option strings.Builder
	_ = csv.NewWriter(&option).WriteAll([][]string{fields}) // A Builder never fails.
	return strings.TrimSuffix(option.String(), "\n")
}
