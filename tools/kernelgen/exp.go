package main

import (
	"os"
	"strconv"
)

var hardware = os.Getenv("HW") != ""
var ahead, _ = strconv.Atoi(os.Getenv("AHEAD"))
