//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// patience only bounds how long a failing test takes.
const patience = 30 * time.Second

// terminal is the shell in a process of its own, on a pseudo-terminal.
type terminal struct {
	*testing.T
	process      *exec.Cmd
	user, device *os.File
	found        unix.Termios
	output       chan string
	unread       string
}

func startShell(t *testing.T, history string, columns uint16) *terminal {
	user, device, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	if err := pty.Setsize(device, &pty.Winsize{Rows: 24, Cols: columns}); err != nil {
		t.Fatal(err)
	}
	s := &terminal{T: t, user: user, device: device, output: make(chan string, 1<<12)}
	s.found = s.settings()
	s.process = exec.CommandContext(t.Context(), os.Args[0], "--format", "csv")
	s.process.Env = append(os.Environ(), asVolley+"=1", "VOLLEY_HISTORY="+history, "GORACE=atexit_sleep_ms=0")
	s.process.Stdin, s.process.Stdout, s.process.Stderr = device, device, device
	s.process.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := s.process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.process.Wait()
		device.Close()
		user.Close()
	})
	go func() {
		for buffer := make([]byte, 1<<12); ; {
			n, err := user.Read(buffer)
			if err != nil {
				return
			}
			s.output <- string(buffer[:n])
		}
	}()
	s.expect("volley> ")
	return s
}

func (s *terminal) settings() unix.Termios {
	settings, err := unix.IoctlGetTermios(int(s.device.Fd()), unix.TCGETS)
	if err != nil {
		s.Fatal(err)
	}
	return *settings
}

// press types keys, and waits for each of the texts in turn.
func (s *terminal) press(keys string, texts ...string) {
	s.Helper()
	if _, err := s.user.WriteString(keys); err != nil {
		s.Fatal(err)
	}
	for _, text := range texts {
		s.expect(text)
	}
}

func (s *terminal) expect(text string) {
	s.Helper()
	for timeout := time.After(patience); !strings.Contains(s.unread, text); {
		select {
		case more := <-s.output:
			s.unread += more
		case <-timeout:
			s.Fatalf("%q never came after %q", text, s.unread)
		}
	}
	_, s.unread, _ = strings.Cut(s.unread, text)
}

func (s *terminal) expectExit(status int) {
	s.Helper()
	defer time.AfterFunc(patience, func() { _ = s.process.Process.Kill() }).Stop()
	_ = s.process.Wait()
	if got := s.process.ProcessState.ExitCode(); got != status {
		s.Errorf("the status is %d, want %d", got, status)
	}
	if left := s.settings(); left != s.found {
		s.Errorf("the terminal was found as %+v, and left as %+v", s.found, left)
	}
}

// startEndlessQuery returns once the terminal has been handed to a query that would take hours.
func (s *terminal) startEndlessQuery() {
	s.Helper()
	s.press("CREATE TABLE d AS SELECT * FROM (VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10)) v (n); "+
		"CREATE TABLE t AS SELECT a.n * b.n + c.n * e.n AS n FROM d a, d b, d c, d e; SELECT 6 * 7 AS x; "+
		"SELECT count(*) FROM t a, t b, t c WHERE a.n * b.n % 1000 <> c.n;\r", "x\r\n42\r\n")
}

func TestEditingAtThePrompt(t *testing.T) {
	s := startShell(t, "", 80)
	s.press("SELECT 20 +\r", "...> ")
	s.press("22 AS x;\r", "x\r\n42\r\n", "volley> ")
	s.press("\x1b[A", "22 AS x;")
	s.press("\r", "x\r\n42\r\n", "volley> ")
	s.press("SELECT 'dropped\r", "...> ")
	s.press("\x03", "volley> ")
	s.press("SELECT nope;\r", "Error: line 1, column 8", "^", "volley> ")
	s.press("sele", "select")
	s.press("\t")
	s.expect("select")
	s.press(" 3 * 5 AS y;\r", "y\r\n15\r\n", "volley> ")
	s.press(".timer on\rSELECT 1;\r", "Time: ", "volley> ")
	s.press("\x04")
	s.expectExit(0)
}

func TestLongPasteKeepsItsCharacters(t *testing.T) {
	s := startShell(t, "", 0) // some containers report no width
	s.press("SELECT length('"+strings.Repeat("語", 1000)+"\t\r') AS n;\r", "n\r\n1002\r\n", "volley> ")
	s.press(".quit\r")
	s.expectExit(0)
}

func TestInterruptStopsTheQueryAndKeepsTheShell(t *testing.T) {
	s := startShell(t, "", 80)
	s.startEndlessQuery()
	s.press("\x03", "Interrupted.", "volley> ")
	s.press("SELECT count(*) AS c FROM t;\r", "c\r\n10000\r\n", "volley> ")
	s.press("\x04")
	s.expectExit(0)
}

func TestTerminationRestoresTheTerminal(t *testing.T) {
	for _, midQuery := range []bool{false, true} {
		s := startShell(t, "", 80)
		if midQuery {
			s.startEndlessQuery()
		}
		if err := s.process.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		s.expectExit(1)
	}
}

func TestHistoryOutlivesTheShell(t *testing.T) {
	history := filepath.Join(t.TempDir(), "history")
	first := startShell(t, history, 80)
	first.press("SELECT 9 -- a comment ends with its line\r* 9 AS z;\r", "z\r\n81\r\n", "volley> ")
	first.press("\x04")
	first.expectExit(0)

	second := startShell(t, history, 80)
	second.press("\x1b[A", "AS z;")
	second.press("\r", "z\r\n81\r\n", "volley> ")
	second.press("\x04")
	second.expectExit(0)
}
