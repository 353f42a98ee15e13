package worker

import "time"

func (p *Pool) SetRetireAfter(idle time.Duration) { p.retireAfter = idle }

// Environment is all that a worker may find in its own.
var Environment = environment
