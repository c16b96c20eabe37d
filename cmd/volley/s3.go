package main

import _ "github.com/volleysql/volley/storage/s3" // the root package leaves it out
