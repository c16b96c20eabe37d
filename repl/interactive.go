package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
)

const (
	firstPrefix = "volley> "
	laterPrefix = "   ...> "
)

// Interact prompts on the process's terminal until the user leaves or ctx is
// done. Meanwhile an interrupt stops the running statement and nothing else.
func (s *Shell) Interact(ctx context.Context) error {
	betweenStatements := make(chan os.Signal, 1)
	signal.Notify(betweenStatements, os.Interrupt)
	defer signal.Stop(betweenStatements)

	var pending draft
	words := newCompleter(s.conn, pending.text.String)
	defer func() { words.stop() }() // refresh replaces stop
	editor, err := newEditor(words.complete, func() string {
		pending.take()
		return firstPrefix
	})
	if err != nil {
		return err
	}
	s.past.path = s.options.HistoryFile
	s.checkHistory(s.past.load())
	fmt.Fprintln(s.options.Out, "Volley. End each statement with a semicolon; .help lists the commands.")

	for {
		prefix := laterPrefix
		if pending.lines == 0 {
			prefix = firstPrefix
			words.refresh(ctx)
		}
		line, err := editor.readLine(ctx, prefix, s.past.entries)
		if errors.Is(err, io.EOF) {
			return ctx.Err()
		} else if err != nil {
			return err
		}
		if !pending.add(line + "\n") {
			continue
		}
		text := pending.take()
		s.remember(text)
		words.stop()
		switch err := s.runInterruptibly(ctx, text); {
		case errors.Is(err, ErrQuit):
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, context.Canceled):
			editor.keys = keyboard{} // the rest of a paste is stopped too
			fmt.Fprintln(s.options.Err, "\nInterrupted.")
		case err != nil:
			PrintError(s.options.Err, err)
		}
	}
}

func (s *Shell) runInterruptibly(ctx context.Context, text string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	err := s.run(ctx, text, 0)
	if ctx.Err() != nil && err != nil {
		return ctx.Err()
	}
	return err
}

func (s *Shell) remember(text string) {
	if s.checkHistory(s.past.add(text)); !isCommand(text) {
		s.lastTyped = text
	}
}

// checkHistory reports trouble with the history's file once, and goes on without it.
func (s *Shell) checkHistory(err error) {
	if err != nil {
		fmt.Fprintln(s.options.Err, "The history will not be saved:", err)
		s.past.path = ""
	}
}
