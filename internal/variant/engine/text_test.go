package engine

import "github.com/truthscore/truthscore/internal/variant/load"

var openText = load.Text
