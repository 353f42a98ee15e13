package happy

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/fault"
)

// rtgFolder is where hap.py's installer puts RTG Tools, under its prefix. Without
// it, hap.py and we look for rtg on PATH.
const rtgFolder = "libexec/rtg-tools-install"

// install is a hap.py and the way to run it.
type install struct {
	launcher sandbox.Launcher
	// happy and rtg are each a program and its first arguments.
	happy, rtg []string
	env        []string
}

func findInstall(ctx context.Context, config Config) (install, error) {
	switch {
	case (config.Executable == "") == (config.Image == ""):
		return install{}, fault.New(fault.EngineUnavailable,
			"this engine needs either --happy PATH (hap.py 0.3.15, installed with RTG Tools) or --happy-image REF (a Docker image of it)")
	case config.Image != "":
		docker, err := sandbox.NewDocker(ctx, config.Image)
		return install{launcher: docker, happy: []string{""}, rtg: rtgFrom("/opt/hap.py")}, err
	default:
		return findLocal(ctx, config)
	}
}

func rtgFrom(prefix string) []string {
	return []string{"/bin/sh", "-c", `PATH="$0:$PATH" exec rtg "$@"`, filepath.Join(prefix, rtgFolder)}
}

func findLocal(ctx context.Context, config Config) (install, error) {
	happy, err := exec.LookPath(config.Executable)
	if err == nil {
		happy, err = realPath(happy)
	}
	if err != nil {
		return install{}, fault.New(fault.EngineUnavailable, "cannot run hap.py (%v); install hap.py 0.3.15 with RTG Tools, or use --happy-image", err)
	}
	prefix := filepath.Dir(filepath.Dir(happy))
	shown, path := []string{"/etc/rtg.cfg"}, ""
	python, _, _ := strings.Cut(setting(happy, "#!"), " ")
	java := setting(filepath.Join(prefix, rtgFolder, "rtg.cfg"), "RTG_JAVA=")
	for _, program := range []string{happy, python, java} {
		if resolved, err := realPath(program); err == nil && filepath.IsAbs(program) {
			shown = append(append(shown, foldersOf(program)...), foldersOf(resolved)...)
		}
	}
	for _, extra := range config.ReadOnly {
		if _, err := os.Stat(extra); err != nil {
			return install{}, fault.New(fault.EngineUnavailable, "cannot show hap.py a read-only path: %v", err)
		}
		if extra, err = filepath.Abs(extra); err != nil {
			return install{}, err
		}
		shown, path = append(shown, extra), path+filepath.Join(extra, "bin")+":"+extra+":"
	}
	var hidden []string
	if state, err := realPath(config.StateDir); err == nil && config.StateDir != "" {
		hidden = append(hidden, state)
	}
	bubblewrap, err := sandbox.NewBubblewrap(ctx, shown, hidden)
	return install{
		launcher: bubblewrap, happy: []string{happy}, rtg: rtgFrom(prefix),
		env: []string{"PATH=" + filepath.Dir(happy) + ":" + path + sandbox.SystemPath},
	}, err
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// foldersOf returns the folders that a program is installed in. Its whole prefix
// would be too much: that of ~/bin/hap.py is the home folder.
func foldersOf(program string) []string {
	dir := filepath.Dir(program)
	folders := []string{dir}
	if filepath.Base(dir) == "bin" {
		for _, name := range []string{"lib", "lib64", "libexec", "share", "jre", "conf"} {
			folders = append(folders, filepath.Join(filepath.Dir(dir), name))
		}
	}
	return folders
}

// setting returns the rest of a file's first line that has the prefix, unquoted.
func setting(path, prefix string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if value, found := strings.CutPrefix(lines.Text(), prefix); found {
			return strings.Trim(value, ` "'`)
		}
	}
	return ""
}
