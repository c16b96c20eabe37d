// Package ipc reads Arrow's file and stream formats, as a [files.Format].
//
// Inspecting a file reads only the headers of its record batches, runs of which
// become parts. Arrow's own code decodes a batch, with memory from the caller's
// budget, and the wanted columns are copied out of it. That code trusts its input,
// so lengths are checked first, and its panics are errors that name the file.
//
// Lists, maps and structs are JSON. A dictionary or an extension is its values,
// and a duration is a count of its unit. A column that cannot be read, such as a
// union, is listed as text and fails when it is read.
package ipc
