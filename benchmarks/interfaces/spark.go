package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

//go:embed spark.py
var sparkScript string

// startSpark starts one JVM for all the queries.
func (c *contest) startSpark(ctx context.Context) (engine, error) {
	command := exec.CommandContext(ctx, c.python, "-c", sparkScript, c.folder, strconv.Itoa(c.cores))
	command.Env, command.Stderr = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1"), os.Stderr
	in, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	pipe, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	out := bufio.NewReader(pipe)
	c.closers = append(c.closers, command.Wait, in.Close)
	return func(query string) (rows int, err error) {
		if err = json.NewEncoder(in).Encode(query); err == nil {
			_, err = fmt.Fscanln(out, &rows)
		}
		return rows, err
	}, command.Start()
}
