package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

type vcfCommand struct {
	Queries []string `arg:"" name:"query" sep:"none" help:"The callsets, as VCF: plain, gzip or BGZF."`

	Reference string `required:"" placeholder:"FASTA" help:"The reference: one chromosome or a genome."`
	Truth     string `required:"" placeholder:"VCF" help:"The truth set."`
	Mutations string `placeholder:"VCF" help:"The planted targets. v2 needs them."`
	Confident string `placeholder:"BED" help:"The regions in which the truth is complete."`
	Region    string `placeholder:"CONTIG:START-END" help:"Cut the truth to this region, 1-based and inclusive."`
	Sample    string `placeholder:"NAME" help:"The sample to read from a VCF that has several."`

	ReferenceSDF string `name:"reference-sdf" placeholder:"DIR" help:"For real hap.py: the reference as RTG's SDF, on the server's machine (default: build it once)."`

	Round          string       `placeholder:"ID" help:"The round, all of whose scores use one version."`
	ScoringVersion versionFlag  `placeholder:"v1|v2" help:"The version that the platform stamped on the round."`
	FpZygosity     string       `enum:"call,het" default:"call" help:"v2's rule for false SNP calls: call, as published, or het, as validators compute it."`
	OvercallStrict *minosSwitch `env:"TRUTHSCORE_OVERCALL_STRICT,MINOS_OVERCALL_STRICT" help:"Drop the SNP condition from v1's overcall penalty."`

	Out  string `placeholder:"DIR" help:"Write each query's annotated VCF and summary here."`
	JSON bool   `help:"Print one line of JSON for each query."`

	connectFlags
	workerFlags
	engineFlags
}

func (*vcfCommand) Help() string {
	return `Each callset is compared with the truth as hap.py with vcfeval would, and scored as the Minos network does. One that
cannot be compared gets no score, never 0, and the exit code is then 1.

    $ truthscore vcf --reference demo/ref.fa.gz --truth demo/truth.vcf.gz --mutations demo/mutations.vcf.gz \
        --region chr20:1-200000 --scoring-version v2 demo/careful.vcf.gz`
}

func (c *vcfCommand) request() *pb.ScoreVCFRequest {
	req := &pb.ScoreVCFRequest{
		Reference: client.File(c.Reference), Truth: client.File(c.Truth),
		Mutations: client.File(c.Mutations), Confident: client.File(c.Confident),
		Region: c.Region, Sample: c.Sample, RoundId: c.Round, ScoringVersion: pb.ScoringVersion(c.ScoringVersion),
		FpZygosity:     map[string]pb.FpZygosity{"call": pb.FpZygosity_FP_ZYGOSITY_CALL, "het": pb.FpZygosity_FP_ZYGOSITY_HET}[c.FpZygosity],
		OvercallStrict: (*bool)(c.OvercallStrict),
		ReferenceSdf:   c.ReferenceSDF,
		OutputFiles:    c.Out != "",
	}
	for i, name := range queryNames(c.Queries) {
		req.Queries = append(req.Queries, &pb.Query{Label: name, Vcf: client.File(c.Queries[i])})
	}
	return req
}

func (c *vcfCommand) Run(ctx context.Context, a *app) error {
	service, err := c.connect(ctx, a, c.startWorkers, c.startEngine(&c.serviceFlags, &c.workerFlags))
	if err != nil {
		return err
	}
	req := c.request()
	outputs, err := c.prepareOutputs(req)
	if err != nil {
		return err
	}
	done, unscored := 0, 0
	err = eachCallset(ctx, a, service, req, func(s *callset) error {
		if s.result.GetNoScore() != nil {
			unscored++
		}
		if outputs != nil {
			if err := outputs[done].write(s); err != nil {
				return err
			}
		}
		done++
		return c.print(a, c.Queries[done-1], s)
	})
	switch {
	case err != nil && c.JSON && ctx.Err() == nil:
		// A reader of the lines is owed one for every query.
		return cmp.Or(printFailedJSON(a.stdout, c.Queries[done:], err), err)
	case err == nil && unscored > 0:
		return errReported
	}
	return err
}

func (c *vcfCommand) print(a *app, query string, s *callset) error {
	if why := s.result.GetNoScore(); why != nil {
		fmt.Fprintf(a.stderr, "truthscore: no score for %s: %s\n", printable(query), printable(why.GetMessage()))
	}
	if c.JSON {
		return printJSON(a.stdout, query, s.result)
	}
	return printResult(a.stdout, query, s.result)
}

// callset is all that the stream said about one query.
type callset struct {
	result  *pb.Result
	records []*pb.Record
	files   map[pb.OutputKind][]byte
}

// eachCallset calls ScoreVCF, with a progress bar, and visits each query when its
// result has come.
func eachCallset(ctx context.Context, a *app, service *client.Client, req *pb.ScoreVCFRequest, visit func(*callset) error) error {
	bar := a.newProgress("scoring")
	defer bar.clear()
	var next callset
	done := 0
	err := service.ScoreVCF(ctx, req, func(event *pb.ScoreVCFResponse) error {
		switch e := event.GetEvent().(type) {
		case *pb.ScoreVCFResponse_Progress:
			bar.set(int64(e.Progress.GetDone()), int64(e.Progress.GetTotal()))
		case *pb.ScoreVCFResponse_Records:
			next.records = append(next.records, e.Records.GetRecords()...)
		case *pb.ScoreVCFResponse_Output:
			if next.files == nil {
				next.files = map[pb.OutputKind][]byte{}
			}
			next.files[e.Output.GetKind()] = append(next.files[e.Output.GetKind()], e.Output.GetData()...)
		case *pb.ScoreVCFResponse_Result:
			if done++; done > len(req.GetQueries()) {
				return errResultCount()
			}
			bar.clear()
			whole := next
			whole.result, next = e.Result, callset{}
			return visit(&whole)
		}
		return nil
	})
	if err == nil && done < len(req.GetQueries()) {
		return errResultCount()
	}
	return err
}

func errResultCount() error {
	return fault.New(fault.Internal, "the server did not send one result for each query")
}
