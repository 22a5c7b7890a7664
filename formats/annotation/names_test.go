package annotation

import (
	"fmt"
	"math"
	"testing"
)

func TestDomainNames(t *testing.T) {
	for content, want := range map[string]string{
		"sample,domain,name\nA,1,grey\nA,2,\nB,2,NA\nB,3.0,\"a, b\"\n":                   "A  1 grey|B  3 a, b",
		"\ufeffMy names\r\n\r\nName;Sample;Domain;Method\r\ngrey;007;1,0;PCA\r\n;;;\r\n": "007 pca 1 grey",
		"sample,domain,name\nA,0,grey\n":                                                 "!not the number of a domain",
		"sample,domain,name\nA,,grey\n":                                                  "!not the number of a domain",
		"sample,domain,name\nA,1,grey\n,2,white\n":                                       "!line 3",
		"sample,domain,name\nA,1,grey\nA,2,white, deep\n":                                "!line 3",
		"sample,domain,name\nA,1,\n":                                                     "!names no domain",
		"domain,name\n1,grey\n":                                                          "!sample",
	} {
		names, err := DomainNames(fileOf(content))
		var values []string
		for _, name := range names {
			values = append(values, fmt.Sprintf("%s %s %d %s", name.Sample, name.Method, name.Domain, name.Name))
		}
		expect(t, content, want, values, err)
	}
}

func TestPlaces(t *testing.T) {
	for content, want := range map[string]string{
		"x,y\n1,2.5\n-3,4\n":                  "{1 2.5}|{-3 4}",
		"ID;Y;X;Sample\np;1,5;2;s\nq;0;0;t\n": "p{2 1.5}",
		"id,x,y\np,1,2\nq,3,4\nTotal,4,6\n":   "p{1 2}|q{3 4}",
		"x,y\n1,2\n3,NA\n":                    "!line 3",
	} {
		names, points, err := Places(fileOf(content), "s")
		for i := range names {
			names[i] += fmt.Sprint(points[i])
		}
		expect(t, content, want, names, err)
	}
}

func FuzzNamesAndPlaces(f *testing.F) {
	f.Add("sample,domain,name,x,y\ns,1,a,2,3\n")
	f.Fuzz(func(t *testing.T, content string) {
		names, _ := DomainNames(fileOf(content))
		for _, name := range names {
			if name.Domain < 1 || name.Domain > maxDomain || name.Name == "" || name.Sample == "" {
				t.Fatalf("accepted %+v", name)
			}
		}
		_, points, _ := Places(fileOf(content), "s")
		for _, p := range points {
			if math.IsNaN(p.X+p.Y) || math.IsInf(p.X+p.Y, 0) {
				t.Fatalf("accepted %v", p)
			}
		}
	})
}
