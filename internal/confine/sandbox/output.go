package sandbox

// maxOutput is enough for the message and first stack of a crash.
const maxOutput = 16 << 10

// Output keeps the start and the end of what a child prints, for the log.
// The zero value is ready to use.
type Output struct{ head, tail []byte }

func (o *Output) Write(p []byte) (int, error) {
	n := min(len(p), maxOutput/2-len(o.head))
	o.head = append(o.head, p[:n]...)
	o.tail = append(o.tail, p[n:]...)
	o.tail = o.tail[max(0, len(o.tail)-maxOutput/2):]
	return len(p), nil
}

func (o *Output) String() string { return string(o.head) + string(o.tail) }
