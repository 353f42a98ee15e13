package server_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/demo"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
	"github.com/truthscore/truthscore/server"
)

// This program holds a server of its own, and scores two callsets with it.
func Example() {
	server.RunIfWorker() // This must come first in main.

	// Unconfined only lets this example run on macOS too.
	s, err := server.New(server.Config{Limits: server.Limits{Jobs: 2}, Unconfined: true})
	if err != nil {
		log.Panic(err)
	}
	defer s.Stop()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Panic(err)
	}
	go func() { _ = s.Serve(listener) }()

	c, err := client.New([]string{listener.Addr().String()}, client.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()
	request := demo.Round()
	request.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V2
	results, err := c.Results(context.Background(), request)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(results[0].GetLabel(), "beats", results[1].GetLabel()+":", results[0].GetScore() > results[1].GetScore())
	// Output: careful beats hasty: true
}
