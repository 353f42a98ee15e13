package worker

import "time"

func (p *Pool) SetRetireAfter(idle time.Duration) { p.retireAfter = idle }
