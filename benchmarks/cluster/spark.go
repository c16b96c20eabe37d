package main

import (
	"bufio"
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
func startSpark(python, folder string, cores int) (*engine, error) {
	command := exec.Command(python, "-c", sparkScript, folder, strconv.Itoa(cores))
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
	return &engine{
		name: "Spark",
		run: func(query string) (rows int, err error) {
			if err = json.NewEncoder(in).Encode(query); err == nil {
				_, err = fmt.Fscanln(out, &rows)
			}
			return rows, err
		},
		close: func() error {
			in.Close()
			return command.Wait()
		},
	}, command.Start()
}
