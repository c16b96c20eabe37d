package function_test

import "testing"

func TestPartsOfText(t *testing.T) {
	check(t, `
		substring("partition", 5) -> ition
		substring("partition", 5, 2) -> it
		substr("partition", -4) -> tion
		mid("partition", -4, 2) -> ti
		substring("partition", -9, 1) -> p
		substring("partition", -10, 3) ->
		substring("partition", 10) ->
		substring("partition", 2, 0) ->
		substring("partition", 2, -1) ->
		substring("partition", 2, BIGINT(9223372036854775807)) -> artition
		substring("partition", BIGINT(-9223372036854775808)) ->
		substring("partition", 0, 3) -> error: the first character is at 1
		substring("partition", col(0), 3) ->
		substring("partition", NULL) -> NULL
		substring("日本語です", 2, 2) -> 本語
		substring("aañb", 2, 2) -> añ
		substring(12345, 2, 2) -> 23
		left("añb", 2) -> añ
		left("añb", 9) -> añb
		left("añb", -1) ->
		right("añb", 2) -> ñb
		right("añb", 9) -> añb
		right("añb", 0) ->
		right("añb", -1) ->
		concat("[", trim("  a b  "), "]") -> [a b]
		concat("[", ltrim("  a "), "]") -> [a ]
		concat("[", rtrim(" a\t "), "]") == "[ a\t]" -> true
		trim("xxaxx", "x") -> a
		trim("abc", "") -> abc
		trim_leading("xyyxa", "xy") -> yxa
		trim_trailing("ayxxy", "xy") -> ayx
		ltrim("yxxa", "xy") -> a
		rtrim("1.500", "0.") -> 1.5
		split_part("a,b,c", ",", 1) -> a
		split_part("a,b,c", ",", -1) -> c
		split_part("a,b,c", ",", -3) -> a
		split_part("a,b,c", ",", -4) ->
		split_part("a,b,c", ",", 4) ->
		split_part("a::b", "::", 2) -> b
		split_part("abc", "", 2) -> b
	`)
}

func TestSearchingText(t *testing.T) {
	check(t, `
		length("") -> 0
		length("a long run of ASCII, then 日本語") -> 29
		length(BLOB("日本語")) -> 9
		length(1.50) -> 4
		octet_length("日本語") -> 9
		instr("日本語", "語") -> 3
		instr("abc", "C") -> 0
		instr("abc", "") -> 1
		locate("ñ", "ñañaña", 2) -> 3
		locate("a", "abc", 0) -> 0
		locate("", "abc", 4) -> 4
		locate("", "abc", 5) -> 0
		starts_with("ab", "") -> true
		starts_with("ab", "abc") -> false
		ends_with("añb", "ñb") -> true
		contains("abc", "ac") -> false
		contains("abc", NULL) -> NULL: BOOLEAN
	`)
}

func TestBuildingText(t *testing.T) {
	check(t, `
		concat("a", 1.50, DATE("2024-01-02")) -> a1.502024-01-02
		concat("a", NULL) -> NULL
		concat("a", BLOB("b")) -> ab: BLOB
		concat_ws(",", NULL, "", "b") -> ,b
		concat_ws(",", NULL) ->
		concat_ws(NULL, "a", "b") -> NULL
		upper("@az[{") -> @AZ[{
		lower("@AZ[{") -> @az[{
		upper("ñandú") -> ÑANDÚ
		reverse("日本語a") -> a語本日
		replace("aaa", "aa", "b") -> ba
		replace("abc", "", "x") -> abc
		replace("aAa", "a", "") -> A
		repeat("ab", 0) ->
		repeat("ab", -1) ->
		repeat("", BIGINT(9223372036854775807)) ->
		repeat("ab", BIGINT(9223372036854775807)) -> error: would exceed 256 MB
		lpad("hi", 5, "ñ?") -> ñ?ñhi
		lpad("ñu", 1, "?") -> ñ
		lpad("hi", -1, "?") -> NULL
		lpad("hi", 4, "") -> error: cannot pad 'hi' with empty text
		concat(rpad("hi", 4), "|") -> hi  |
		rpad("hi", BIGINT(9223372036854775807), "x") -> error: would exceed
	`)
}
