package repl

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"sync/atomic"

	prompt "github.com/c-bata/go-prompt"
	"golang.org/x/term"
)

// editor reads lines through go-prompt, and stands between it and the terminal.
// It asks for a line at a time, because go-prompt's own loop takes over the
// process's signals and calls os.Exit.
type editor struct {
	prompt *prompt.Prompt
	prefix string
	device prompt.ConsoleParser
	found  *term.State
	keys   keyboard
	width  int
	done   <-chan struct{}

	// go-prompt calls Read on a goroutine of its own, which runs ahead of the
	// keys that it has handled and drops them when the line ends.
	paused atomic.Bool
	// leaving says why go-prompt is being made to return.
	leaving atomic.Int32
}

const (
	staying int32 = iota
	entered
	resized
	closed
)

// newEditor takes over the process's terminal. abandon is called on Ctrl-C.
func newEditor(complete prompt.Completer, abandon func() (prefix string)) (e *editor, err error) {
	defer func() {
		// go-prompt panics in a process with no controlling terminal.
		if cause := recover(); cause != nil {
			e, err = nil, fmt.Errorf("opening the terminal: %v", cause)
		}
	}()
	e = &editor{device: prompt.NewStandardInputParser()}
	if e.found, err = term.GetState(int(os.Stdin.Fd())); err != nil {
		return nil, fmt.Errorf("opening the terminal: %w", err)
	}
	e.prompt = prompt.New(nil, complete,
		prompt.OptionParser(e),
		prompt.OptionWriter(screen{prompt.NewStdoutWriter(), e}),
		prompt.OptionLivePrefix(func() (string, bool) { return e.prefix, true }),
		prompt.OptionCompletionWordSeparator(wordSeparators),
		prompt.OptionSetExitCheckerOnInput(func(string, bool) bool { return e.leaving.Load() >= resized && e.paused.Load() }),
		prompt.OptionAddKeyBind(
			prompt.KeyBind{Key: prompt.ControlC, Fn: func(*prompt.Buffer) { e.prefix = abandon() }},
			// This runs only when Ctrl-D deleted a character, and so did not end the line.
			prompt.KeyBind{Key: prompt.ControlD, Fn: func(*prompt.Buffer) { e.paused.Store(false) }},
		),
	)
	return e, nil
}

// readLine returns the next line, or io.EOF after Ctrl-D or once ctx is done.
// The terminal is as it was found whenever readLine is not running.
func (e *editor) readLine(ctx context.Context, prefix string, history []string) (string, error) {
	if ctx.Err() != nil {
		return "", io.EOF
	}
	// The lines of a paste need no editing, and go-prompt would sleep between them.
	if line, ok := e.keys.line(); ok {
		fmt.Println(prefix + harmless(showMarks.Replace(line)))
		return fromMarks.Replace(line), nil
	}
	entries := make([]string, len(history))
	for i, entry := range history {
		entries[i] = toMarks.Replace(entry)
	}
	if err := prompt.OptionHistory(entries)(e.prompt); err != nil {
		return "", err
	}
	e.prefix, e.done = prefix, ctx.Done()
	for {
		e.paused.Store(false)
		e.leaving.Store(staying)
		line := e.prompt.Input()
		switch e.leaving.Load() {
		case entered:
			return fromMarks.Replace(line), nil
		case resized: // Input measures the window anew, and keeps the line so far.
		default:
			return "", io.EOF
		}
	}
}

// Setup implements prompt.ConsoleParser.
func (e *editor) Setup() error { return e.device.Setup() }

// TearDown implements prompt.ConsoleParser. go-prompt's own restores raw mode.
func (e *editor) TearDown() error {
	_ = e.device.TearDown()
	return term.Restore(int(os.Stdin.Fd()), e.found)
}

// GetWinSize implements prompt.ConsoleParser. It claims an endless height,
// since go-prompt erases the screen rather than show a line that nearly fills it.
func (e *editor) GetWinSize() *prompt.WinSize {
	e.width = windowWidth()
	return &prompt.WinSize{Row: math.MaxUint16, Col: uint16(e.width)}
}

const usualWidth = 80

func windowWidth() int {
	const least = 10
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width < least {
		return usualWidth
	}
	return width
}

// Read implements prompt.ConsoleParser.
func (e *editor) Read() ([]byte, error) {
	if e.paused.Load() {
		return nil, io.ErrNoProgress
	}
	select {
	case <-e.done:
		return e.leave(closed, escape), nil
	default:
	}
	if !e.fill() {
		return e.leave(closed, escape), nil
	}
	if windowWidth() != e.width {
		return e.leave(resized, escape), nil
	}
	key := e.keys.next()
	switch {
	case len(key) == 0:
		return nil, io.ErrNoProgress
	case key[0] == '\r':
		return e.leave(entered, '\r'), nil
	case key[0] == controlD:
		return e.leave(staying, controlD), nil
	case key[0] < ' ' && prompt.GetKey(key) == prompt.NotDefined:
		return nil, io.ErrNoProgress // it would be inserted as text
	}
	return key, nil
}

// leave returns the last key before go-prompt returns.
func (e *editor) leave(why int32, key byte) []byte {
	e.leaving.Store(why)
	e.paused.Store(true)
	return []byte{key}
}

// fill takes all the input that is waiting, and reports whether more can come.
func (e *editor) fill() bool {
	var burst []byte
	for {
		part, err := e.device.Read()
		if len(part) == 0 {
			e.keys.add(burst)
			return err != nil // nothing waiting is an error, and the end is not
		}
		burst = append(burst, part...)
	}
}

// screen is go-prompt's way to the terminal.
type screen struct {
	prompt.ConsoleWriter
	editor *editor
}

// WriteStr writes nothing while go-prompt leaves a line that it will draw again.
func (s screen) WriteStr(text string) {
	if s.editor.leaving.Load() != resized {
		s.ConsoleWriter.WriteStr(harmlessLines(showMarks.Replace(text)))
	}
}

// ClearTitle leaves alone the window's title, which the shell never set.
func (screen) ClearTitle() {}
