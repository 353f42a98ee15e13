package fault

// Locate places a parser's error at a one-based line of the named input. An Error
// keeps its reason, and any other becomes MalformedFile, so its text must be fit
// for callers.
func Locate(name string, line int, err error) *Error {
	located := At(name, line, "%s", err)
	if e, ok := From(err); ok {
		located.Reason = e.Reason
	}
	return located
}
