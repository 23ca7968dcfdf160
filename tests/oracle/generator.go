package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"
)

// A signature lists the sorts of a function's arguments. The last one repeats if it ends in "...".
type signature []string

// hints gives the built-ins' signatures, and says more than Go's types do about some of sprig's.
var hints = map[string]string{
	"and or eq print println html js urlquery call": "any any...",
	"ne lt le gt ge deepEqual":                      "comparable comparable",
	"not len":                                       "any",
	"index":                                         "container index...",
	"printf":                                        "format any any...",
	"slice mustSlice":                               "list int...",
	"append push mustAppend mustPush":               "list any",
	"prepend mustPrepend without mustWithout":       "list any",
	"first mustFirst last mustLast rest mustRest":   "list",
	"initial mustInitial reverse mustReverse":       "list",
	"uniq mustUniq compact mustCompact sortAlpha":   "list",
	"has mustHas":                                   "any list",
	"concat":                                        "list...",
	"chunk mustChunk":                               "int list",
	"join":                                          "separator list",
	"dict":                                          "key any key any any...",
	"get hasKey unset":                              "map key",
	"set":                                           "map key any",
	"pick omit":                                     "map key...",
	"pluck":                                         "key map...",
	"dig":                                           "key key any map",
	"add mul max min biggest":                       "numeric numeric...",
	"addf subf mulf divf maxf minf":                 "numeric numeric...",
	"sub div mod":                                   "numeric numeric",
	"add1 add1f int int64 float64 ceil floor": "numeric",
	"toDecimal duration":                      "numeric",
	"round":                                   "numeric int float64...",
	"atoi":                                    "number",
	"split splitList contains hasPrefix hasSuffix": "separator string",
	"trimPrefix trimSuffix":                        "separator string",
	"splitn":                                       "separator int string",
	"replace":                                      "separator separator string",
	"base dir clean ext isAbs":                     "path",
	"osBase osDir osClean osExt osIsAbs":           "path",
	"regexMatch mustRegexMatch":                    "regex string",
	"regexFind mustRegexFind":                      "regex string",
	"regexFindAll mustRegexFindAll":                "regex string int",
	"regexSplit mustRegexSplit":                    "regex string int",
	"regexReplaceAll mustRegexReplaceAll":          "regex string replacement",
	"regexReplaceAllLiteral":                       "regex string replacement",
	"mustRegexReplaceAllLiteral":                   "regex string replacement",
	"fromJson mustFromJson":                        "json",
	"fromYaml fromYamlArray":                       "yaml",
	"b64dec":                                       "base64",
	"b32dec":                                       "base32",
	"decryptAES":                                   "string sealed",
	"derivePassword":                               "int password_type string string string",
	"date":                                         "layout moment",
	"dateInZone date_in_zone":                      "layout moment zone",
	"htmlDate":                                     "moment",
	"htmlDateInZone":                               "moment zone",
	"toDate mustToDate":                            "layout date",
	"dateModify date_modify":                       "duration time.Time",
	"mustDateModify must_date_modify":              "duration time.Time",
	"durationRound":                                "duration",
	"semver":                                       "version",
	"semverCompare":                                "constraint version",
	"urlParse":                                     "url",
	"urlJoin":                                      "parts",
	"typeIs typeIsLike kindIs":                     "type any",
	"slugify":                                      "slug_options string",
}

// methods lists calls for each type that has methods.
var methods = map[string][]string{
	"time.Time": strings.Split("Year,Month,Day,Hour,Minute,Second,Nanosecond,Weekday,YearDay,Unix,UnixMilli,"+
		"UnixMicro,UnixNano,UTC,Local,IsZero,String,Month.String,Format layout,AddDate int int int,Add int,"+
		"Sub time.Time,Before time.Time,After time.Time,Equal time.Time,Compare time.Time,Nothing", ","),
	"time.Duration": strings.Split("Hours,Minutes,Seconds,Milliseconds,Microseconds,Nanoseconds,String", ","),
	"semver": strings.Split("Major,Minor,Patch,Prerelease,Metadata,Original,String,IncMajor,IncMinor,IncPatch,"+
		"IncPatch.Original,SetPrerelease label,SetMetadata label,Compare semver,Equal semver,LessThan semver,"+
		"LessThanEqual semver,GreaterThan semver,GreaterThanEqual semver,Nothing", ","),
}

type generator struct {
	*rand.Rand
	signatures map[string]signature
	// subjects are the deterministic functions, and makers the same by the sort of their result.
	subjects  []string
	makers    map[string][]string
	pieces    map[string][]string
	layout    string
	variables []string
	loops     int
}

func sortOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Interface:
		return "any"
	case reflect.Slice:
		return "list"
	case reflect.Map:
		return "map"
	}
	return t.String()
}

func newGenerator(random *rand.Rand, functions template.FuncMap) *generator {
	g := &generator{Rand: random, signatures: map[string]signature{}, makers: map[string][]string{}, pieces: map[string][]string{}}
	for name, function := range functions {
		t := reflect.TypeOf(function)
		g.signatures[name] = nil
		for i := range t.NumIn() {
			sort := sortOf(t.In(i))
			if t.IsVariadic() && i == t.NumIn()-1 {
				sort = sortOf(t.In(i).Elem()) + "..."
			}
			g.signatures[name] = append(g.signatures[name], sort)
		}
	}
	for names, sorts := range hints {
		for name := range strings.FieldsSeq(names) {
			g.signatures[name] = strings.Fields(sorts)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.signatures)) {
		if runToRun.MatchString(name) {
			continue
		}
		g.subjects = append(g.subjects, name)
		sort := "any"
		if function := functions[name]; function != nil {
			sort = sortOf(reflect.TypeOf(function).Out(0))
		}
		g.makers[sort] = append(g.makers[sort], name)
	}
	return g
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) call(name string, sorts signature, depth int) string {
	words := []string{name}
	for _, sort := range sorts {
		sort, repeats := strings.CutSuffix(sort, "...")
		count := 1
		if repeats || g.chance(1) {
			count = g.IntN(3)
		}
		for range count {
			words = append(words, g.operand(sort, depth-1))
		}
	}
	if last := len(words) - 1; last > 0 && g.chance(25) {
		return words[last] + " | " + strings.Join(words[:last], " ")
	}
	return strings.Join(words, " ")
}

func (g *generator) function(name string, depth int) string {
	return "(" + g.call(name, g.signatures[name], depth) + ")"
}

func (g *generator) method(depth int) string {
	sort := pick(g, "time.Time", "time.Time", "semver", "semver", "time.Duration")
	words := strings.Fields(pick(g, methods[sort]...))
	return "(" + g.call(g.operand(sort, depth-1)+"."+words[0], words[1:], depth) + ")"
}

func (g *generator) field() string {
	start := pick(g, "", "", "$", pick(g, g.variables...))
	return start + pick(g, ".a", ".b", ".null", ".absent", ".labels", ".labels.a", ".labels.absent", ".map", ".text") +
		pick(g, "", "", "", "", ".a", ".b.a")
}

// operand makes an expression that is mostly of the given sort.
func (g *generator) operand(sort string, depth int) string {
	if g.chance(2) {
		sort = "any"
	}
	if makers := g.makers[sort]; depth > 0 && len(makers) > 0 && g.chance(30) {
		return g.function(pick(g, makers...), depth)
	}
	oneOf := func(sorts ...string) string { return g.operand(pick(g, sorts...), depth) }
	switch sort {
	case "any":
		if depth > 0 && g.chance(10) {
			return pick(g, g.method(depth), g.function(pick(g, g.subjects...), depth))
		}
		return pick(g, g.field, g.field, func() string { return pick(g, ".", g.piece("constant"), pick(g, g.variables...)) },
			func() string { return oneOf("string", "string", "list", "map") },
			func() string { return oneOf("string", "numeric", "numeric", "bool") })()
	case "comparable":
		return oneOf("int", "int", "int64", "float64", "key", "key", "any")
	case "container":
		return oneOf("list", "map", "string")
	case "index":
		return oneOf("int", "key")
	case "numeric":
		return oneOf("int", "int", "int64", "float64", "float64", "number")
	case "moment":
		return pick(g, g.operand("time.Time", depth), strconv.FormatInt(g.Int64N(8e9)-3e9, 10))
	case "int", "uint32":
		return strconv.Itoa(pick(g, g.IntN(4), g.IntN(4), g.IntN(14)-3, g.IntN(14)-3, g.IntN(100)))
	case "int64":
		return fmt.Sprintf("(int64 %d)", g.Int64()>>g.IntN(64)*pick[int64](g, 1, -1))
	case "float64":
		return pick(g, "$.number", strconv.FormatFloat(g.float(), 'e', -1, 64))
	case "bool":
		return pick(g, "true", "false")
	case "list":
		if depth >= 0 && g.chance(30) {
			return "(" + g.call("list", signature{"any...", "comparable..."}, depth) + ")"
		}
		return pick(g, "$.list", "$.list", "$.list", "$.segments", "$.segments", "$.clusters")
	case "map":
		if depth >= 0 && g.chance(30) {
			return g.function("dict", depth)
		}
		return pick(g, "$.map", "$.map", "$.other", "$.other", "$", "$.absent")
	case "parts":
		return fmt.Sprintf("(set %s %q %s)", g.function("urlParse", 0),
			pick(g, "scheme", "host", "path", "userinfo", "fragment"), g.operand("url", 0))
	case "time.Time":
		return g.function("toDate", 0)
	case "time.Duration":
		return fmt.Sprintf("(%s.Sub %s)", g.function("toDate", 0), g.function("toDate", 0))
	case "semver":
		return g.function("semver", 0)
	case "slug_options":
		return pick(g, "", g.operand("int", 0), g.operand("int", 0)+" "+g.operand("bool", 0))
	case "string":
		if g.chance(15) {
			return "$.text"
		}
	}
	return strconv.Quote(g.text(strings.ReplaceAll(sort, "_", " ")))
}

func (g *generator) action(content string) string {
	return pick(g, "{{", "{{ ", "{{ ", "{{- ") + content + pick(g, "}}", " }}", " }}", " -}}")
}

func (g *generator) declaration() string {
	name := pick(g, "$x", "$y")
	operator := pick(g, " := ", ":=")
	if slices.Contains(g.variables, name) && g.chance(50) {
		operator = " = "
	}
	g.variables = append(g.variables, name)
	return name + operator
}

func (g *generator) block(word, header string, depth int) string {
	text := g.action(word + " " + header)
	if word == "range" {
		// Each round writes something, so a very long loop fills the buffer and stops.
		g.loops++
		text += ";" + g.nodes(depth-1)
		g.loops--
	} else {
		text += g.nodes(depth - 1)
		if g.chance(20) {
			text += g.action("else "+word+" "+g.operand("any", 1)) + g.nodes(depth-1)
		}
	}
	if g.chance(40) {
		text += g.action("else") + g.nodes(depth-1)
	}
	return text + g.action("end")
}

func (g *generator) node(depth int) string {
	outer := len(g.variables)
	switch choice := g.IntN(6 + 4*min(depth, 1)); {
	case choice == 0:
		return pick(g, "text", " ", " \n\t", "} {", "{{/* note */}}", "{{- /* note */ -}}")
	case choice == 1:
		value := g.operand("any", 1)
		return g.action(g.declaration() + value)
	case choice == 2 && g.loops > 0:
		return g.action("if "+g.operand("any", 0)) + g.action(pick(g, "break", "continue")) + g.action("end")
	case choice == 3:
		return g.action(pick(g, g.variables...))
	case choice < 6:
		return g.action(g.operand("any", 2))
	case choice == 6:
		return g.action(`template "t" ` + pick(g, "", g.operand("any", 0)))
	}
	defer func() { g.variables = g.variables[:outer] }()
	word := pick(g, "if", "with", "range")
	header := g.operand("any", 1)
	if word == "range" {
		header = g.operand(pick(g, "list", "list", "map", "int", "any"), 1)
	}
	if g.chance(40) {
		header = g.declaration() + header
		if word == "range" && g.chance(50) {
			header = "$x, " + header
			g.variables = append(g.variables, "$x")
		}
	}
	return g.block(word, header, depth)
}

func (g *generator) nodes(depth int) string {
	return g.repeated(1, 3, "", func() string { return g.node(depth) })
}

func (g *generator) data() string {
	return marshal(map[string]any{
		"a": g.jsonValue(2), "b": g.jsonValue(2), "null": nil, "text": g.text("string"), "number": g.float(),
		"list": g.jsonList(2), "map": g.jsonMap(3), "other": g.jsonMap(3),
		"labels":   map[string]string{"a": g.text("string"), g.text("key"): ""},
		"clusters": []any{g.jsonMap(1), g.jsonMap(1)},
		"segments": strings.Split(g.text("path"), "/"),
	})
}

// testCase takes each function in turn for its subject, and between those tries syntax and methods.
func (g *generator) testCase(number int) testCase {
	g.variables = []string{"$"}
	c := testCase{Data: g.data(), Option: "missingkey=" + pick(g, "default", "default", "invalid", "zero", "error")}
	var text string
	switch number % 3 {
	case 0, 1:
		c.Subject = g.subjects[(number/3*2+number%3)%len(g.subjects)]
		text = "{{ $r := " + g.function(c.Subject, 1+g.IntN(2)) + ` }}{{ $r }} {{ typeOf $r }} {{ toJson $r }} {{ $ }}`
	default:
		definition := g.action(pick(g, `define "t"`, `block "t" .`)) + g.nodes(0) + g.action("end")
		g.variables = []string{"$"}
		text = pick(g, g.action(g.method(2)), g.action(g.function("printf", 2)),
			definition+g.nodes(2), definition+g.nodes(2), g.damaged(g.nodes(1), "noise", 60))
	}
	c.Template = []byte(text)
	return c
}
