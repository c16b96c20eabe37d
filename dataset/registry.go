package dataset

// Functions returns the names that have been registered, in order.
func Functions() []string { return nil }
