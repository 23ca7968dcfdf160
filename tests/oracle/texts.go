package main

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
)

// pieces holds, for each sort of text, the fragments that it is put together from, split at "¦".
var pieces = map[string]string{
	"string": "a¦b¦ab¦prod¦Prod¦HTTP¦Server¦eu¦X¦x¦ ¦ ¦  ¦-¦_¦.¦/¦,¦:¦0¦1¦42¦007¦\n¦\t¦é¦É¦ß¦ǆ¦İ¦世¦😀¦\u00a0¦\u2028¦" +
		"\xff¦\xc3¦\x00¦\x1b¦\x7f¦\"¦'¦`¦\\¦<¦&¦=¦%¦$¦#¦*¦{{¦true¦null¦~¦one two three four five six seven",
	"key":    "a¦b¦c¦name¦k¦a9¦a10¦a01¦_0¦Z¦1¦on",
	"number": "0¦1¦7¦8¦10¦-¦+¦.¦.0¦.5¦0x¦0b¦0o¦e¦e3¦p2¦_¦f¦inf¦NaN¦ ¦9223372036854775807",
	"path":   "/¦/¦/¦.¦..¦a¦bc¦.yaml¦ ",
	"regex": `a¦b¦.¦.*¦.+?¦[a-z]¦[^a-z]+¦\d+¦\w¦\s*¦\b¦\B¦^¦$¦|¦(a)¦(\w+)¦(.)?¦(?P<k>.)¦(?<k>b)¦(?i)¦(?s)¦(?m)¦(?:-|_)¦` +
		`*¦+¦?¦{2}¦{1,}¦(¦)¦[¦]¦\¦\.¦-¦é¦\pL¦[[:upper:]]¦\Q.(\E¦[(]¦\1¦\z¦(?=a)¦\x41¦\C`,
	"replacement": "$¦$1¦${1}¦$2¦$0¦$k¦${k}¦$$¦${¦}¦$01¦-¦x¦é",
	"layout": "2006¦06¦01¦1¦Jan¦January¦02¦2¦_2¦002¦__2¦Mon¦Monday¦15¦03¦3¦04¦4¦05¦5¦.000¦.999¦,000000¦PM¦pm¦MST¦" +
		"Z07:00¦-0700¦-07¦Z070000¦-07:00:00¦ ¦ ¦-¦-¦:¦T¦_¦x¦2006-01-02¦2006-01-02T15:04:05Z07:00",
	"zone":     "UTC¦Local¦Europe/Berlin¦America/New_York¦Asia/Kolkata¦Australia/Lord_Howe¦Etc/GMT+5¦Nowhere",
	"duration": "1h¦-¦+¦30m¦1.5s¦.25h¦100ms¦3µs¦7ns¦0¦24h¦9000h¦2562047h¦1d¦.",
	"label":    "rc¦alpha¦1¦2¦10¦01¦.¦.¦-",
	"url": "https://¦http://¦ssh://¦mailto:¦//¦/¦/¦example.com¦a¦user@¦u:p%40@¦@¦:8443¦:¦[::1]¦[fe80::1%25en0]¦[¦]¦" +
		"?¦q=1&r¦#¦%20¦%2F¦%c3%a9¦%¦ ¦é¦*¦+¦!",
	"yaml": "a: ¦b: ¦on: ¦1: ¦- ¦\n¦\n¦\n  ¦1¦1.50¦010¦0x1F¦1e3¦yes¦~¦x¦x y¦'q'¦\"\\n\"¦[1, a]¦{k: v}¦[¦}¦|\n  t¦ # c¦" +
		"&n ¦*n¦<<: ¦2024-01-01¦12:30¦---\n¦!!str ¦.inf",
	"flags": "¦¦¦+¦-¦#¦ ¦0¦0¦5¦12¦.2¦.0¦.¦*¦.*¦[1]¦[2]¦[",
	"verb":  "v¦v¦s¦s¦d¦d¦q¦x¦X¦f¦e¦g¦G¦E¦F¦t¦T¦c¦U¦b¦o¦O¦%¦z¦w¦é¦",
	"constant": `0¦1¦-1¦+2¦1.0¦1.5¦-0.0¦.5¦5.¦1e3¦1e21¦1e-7¦1000000.0¦0x1F¦-0x1e¦0x1p-2¦0o17¦017¦0b11¦1_000¦1__0¦089¦` +
		`'a'¦'\n'¦'é'¦'\x41'¦''¦9223372036854775807¦9223372036854775808¦99999999999999999999¦1e999¦true¦false¦nil¦` +
		"`raw\\n`¦\"\\u00e9\\101\"¦\"\\q\"",
	"noise": "{{¦}}¦{{-¦-}}¦{{- ¦ -}}¦ ¦\n¦(¦)¦|¦.¦$¦$x¦:=¦=¦,¦\"¦'¦`¦/*¦*/¦-¦1¦é¦@¦\x01¦end¦else¦if ¦nil¦" +
		"{{end}}¦{{else}}¦{{break}}¦{{/* c */}}¦{{define \"t\"}}",
}

func (g *generator) piece(sort string) string {
	if g.pieces[sort] == nil {
		g.pieces[sort] = strings.Split(pieces[sort], "¦")
	}
	return pick(g, g.pieces[sort]...)
}

func (g *generator) repeated(least, most int, separator string, part func() string) string {
	parts := make([]string, least+g.IntN(most-least+1))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

func (g *generator) joined(sort string, least, most int) string {
	return g.repeated(least, most, "", func() string { return g.piece(sort) })
}

// damaged now and then drops some bytes of a text, or adds a piece to it.
func (g *generator) damaged(text, sort string, percent int) string {
	for g.chance(percent) {
		at := g.IntN(len(text) + 1)
		text = text[:at] + pick(g, "", g.piece(sort)) + text[min(len(text), at+g.IntN(3)):]
	}
	return text
}

func (g *generator) version(digits ...string) string {
	text := pick(g, "", "", "v") + g.repeated(1, 3, ".", func() string { return pick(g, digits...) })
	if g.chance(25) {
		text += "-" + g.joined("label", 1, 3)
	}
	if g.chance(10) {
		text += "+" + g.joined("label", 1, 2)
	}
	return text
}

func (g *generator) constraint() string {
	bound := func() string { return g.version("0", "0", "1", "1", "2", "x", "*") }
	return g.repeated(1, 2, pick(g, " ", ", ", " || "), func() string {
		if g.chance(10) {
			return bound() + " - " + bound()
		}
		return pick(g, "", "=", "!=", ">", "<", ">=", "=>", "<=", "=<", "~", "~>", "^") + pick(g, "", " ") + bound()
	})
}

func (g *generator) float() float64 {
	switch g.IntN(4) {
	case 0:
		return float64(g.IntN(12) - 2)
	case 1:
		return float64(g.IntN(20000)-5000) / pick(g, 10.0, 100, 8, 1000)
	case 2:
		return pick(g, 1e6, 123456789, 1e20, 1e21, 1e-5, 0x1p63, 1e300, 5e-324)
	}
	return g.NormFloat64() * math.Pow10(g.IntN(30)-10)
}

// jsonValue makes what JSON decodes to.
func (g *generator) jsonValue(depth int) any {
	switch g.IntN(5 + 2*min(depth, 2)) {
	case 0:
		return pick[any](g, nil, true, false, "")
	case 1:
		return g.float()
	case 2:
		return g.text("number")
	case 3, 4:
		return g.text("string")
	case 5, 7:
		return g.jsonList(depth)
	}
	return g.jsonMap(depth)
}

func (g *generator) jsonList(depth int) []any {
	items := make([]any, g.IntN(5))
	for i := range items {
		items[i] = g.jsonValue(depth - 1)
	}
	return items
}

func (g *generator) jsonMap(depth int) map[string]any {
	members := map[string]any{}
	for range g.IntN(5) {
		members[g.text("key")] = g.jsonValue(depth - 1)
	}
	return members
}

func marshal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (g *generator) text(sort string) string {
	switch sort {
	case "key":
		return g.damaged(pick(g, "a", "b", g.piece(sort)), "string", 5)
	case "zone":
		return g.piece(sort)
	case "separator":
		return g.joined("string", 0, 1)
	case "number", "duration", "label":
		return g.joined(sort, 1, 3)
	case "regex":
		return g.joined(sort, 0, 4)
	case "version":
		return g.damaged(g.version("0", "1", "1", "2", "03"), "label", 5)
	case "constraint":
		return g.damaged(g.constraint(), "label", 5)
	case "format":
		return g.repeated(1, 3, pick(g, "", "-"), func() string { return "%" + g.joined("flags", 0, 3) + g.piece("verb") })
	case "json":
		return g.damaged(marshal(g.jsonValue(2)), "string", 20)
	case "base64":
		return g.damaged(base64.StdEncoding.EncodeToString([]byte(g.text("string"))), "string", 30)
	case "base32":
		return g.damaged(base32.StdEncoding.EncodeToString([]byte(g.text("string"))), "string", 30)
	case "sealed":
		bytes := make([]byte, 16*g.IntN(20))
		for i := range bytes {
			bytes[i] = byte(g.Uint32())
		}
		return base64.StdEncoding.EncodeToString(bytes)
	case "password type":
		// Deriving a password is slow on purpose, so most cases name no known type.
		if g.chance(3) {
			return pick(g, "maximum", "long", "medium", "short", "basic", "pin")
		}
		return "other"
	case "layout":
		g.layout = g.joined(sort, 1, 6)
		return g.layout
	case "date":
		zone := pick(g, time.UTC, time.FixedZone("CEST", 7200), time.FixedZone("", -12600), time.FixedZone("GMT+3", 0))
		moment := time.Unix(g.Int64N(4e9)-1e9, pick(g, 0, 5e8, g.Int64N(1e9))).In(zone)
		return g.damaged(moment.Format(g.layout), "number", 15)
	case "type":
		return fmt.Sprintf(pick(g, "%T", "%[1]T", "string%.0T", "map%.0T", "invalid%.0T"), g.jsonValue(1))
	}
	return g.joined(sort, 0, 7)
}
