package function_test

import "testing"

func TestDivision(t *testing.T) {
	check(t, `
		divide(7, 2) -> 3.5: DOUBLE
		divide(1, 30000) -> 0.000033333333333333335
		divide(1.5, 0) -> NULL
		divide(0, 0) -> NULL
		divide(NULL, 2) -> NULL: DOUBLE
		divide(1e308, 1e-5) -> error: out of range for DOUBLE
		divide("9", "2") -> 4.5
		divide(DATE("2024-01-01"), 2) -> error: must be a number, not DATE
		div(7, 2) -> 3: BIGINT
		div(-7, 2) -> -3
		div(7, -2) -> -3
		div(7.5, 0.2) -> 37: BIGINT
		div(7.5e0, 2) -> 3: BIGINT
		div(1, 0) -> NULL
		div(1e0, 0) -> NULL
		div(BIGINT(-9223372036854775808), -1) -> error: -9223372036854775808 DIV -1 is out of range for BIGINT
		div(1e30, 1) -> error: out of range for BIGINT
		div(UBIGINT(18446744073709551615), 1) -> 18446744073709551615: BIGINT UNSIGNED
		mod(29, 9) -> 2: BIGINT
		mod(-29, 9) -> -2
		mod(29, -9) -> 2
		mod(34.5, 3) -> 1.5
		mod(5, 0.3) -> 0.2
		mod(-5.5e0, 2) -> -1.5: DOUBLE
		mod(1, 0) -> NULL
		mod(1e0, 0) -> NULL
		mod(BIGINT(-9223372036854775808), -1) -> 0
		mod(99999999999999999999999999999999999999, 10000000000000000000000) -> 9999999999999999999999
	`)
}

func TestSigns(t *testing.T) {
	check(t, `
		negate(TINYINT(-128)) -> 128: BIGINT
		negate(UBIGINT(18446744073709551615)) -> -18446744073709551615
		negate(BIGINT(-9223372036854775808)) -> error: out of range for BIGINT
		negate(TRUE) -> -1
		negate(2e0) -> -2: DOUBLE
		abs(BIGINT(-9223372036854775808)) -> error: out of range for BIGINT
		abs(-9223372036854775808) -> 9223372036854775808
		abs(-0.05) -> 0.05: DECIMAL(3,2)
		abs("-12") -> 12: BIGINT
		abs("12abc") -> error: cannot convert '12abc' to DOUBLE
		sign(0.00) -> 0
		sign(-0e0) -> 0
		sign(1e-300) -> 1
		sign(-99999999999999999999999) -> -1
	`)
}

func TestRounding(t *testing.T) {
	check(t, `
		round(2.5) -> 3
		round(-2.5) -> -3
		round(2.5e0) -> 3: DOUBLE
		round(-0.5e0) -> -1
		round(0.49999999999999994e0) -> 0
		round(9.99, 1) -> 10.0: DECIMAL(3,1)
		round(1.298, 5) -> 1.298
		round(23.298, -1) -> 20
		round(150, -2) -> 200: BIGINT
		round(-149, -2) -> -100
		round(150, -100) -> 0
		round(1.005e0, 2) -> 1.01
		round(1250e0, -2) -> 1300
		round(1e300, 300) -> 1e+300
		round(1.7e308, -308) -> error: out of range for DOUBLE
		round(FLOAT(2.675), 2) -> 2.68
		round(2.345, col(2)) -> 2.350
		round(2.345, NULL) -> NULL
		round(BIGINT(9223372036854775807), -1) -> error: 9223372036854775807, once rounded, is out of range for BIGINT
		round(99999999999999999999999999999999999999, -1) -> error: out of range for DECIMAL(38,0)
		round(99999999999999999999999999999999999999, col(-1)) -> error: out of range for DECIMAL(38,0)
		truncate(1.999, 1) -> 1.9
		truncate(-1.999, 0) -> -1
		truncate(122, -2) -> 100
		truncate(0.29e0, 2) -> 0.29
		truncate(-2.9e0) -> -2
		floor(-1.23) -> -2
		floor(-1.00) -> -1
		floor(-1.23e0) -> -2
		floor(-99999999999999999999.01) -> -100000000000000000000
		ceil(-1.23) -> -1
		ceiling(9.01) -> 10
		ceil(7) -> 7
	`)
}

func TestMathematics(t *testing.T) {
	check(t, `
		sqrt(20) -> 4.47213595499958
		sqrt(-16) -> NULL
		pow(2, -2) -> 0.25
		power(10, 400) -> error: power(10, 400) is out of range
		power(-8, 0.5) -> error: power(-8, 0.5)
		exp(0) -> 1
		exp(1000) -> error: exp(1000) is out of range
		ln(2) -> 0.6931471805599453
		ln(0) -> error: cannot take the logarithm of 0
		log2(65536) -> 16
		log2(0.125) -> -3
		round(log2(1.000000000001e0) * 1e12, 9) -> 1.442823297
		log10(1e15) -> 15
		log10(0.001) -> -3
		log10(1e-300) -> -300
		round(log10(2), 12) -> 0.301029995664
		log(2, 65536) -> 16
		log(1, 100) -> error: cannot have base 1
		log(10, -1) -> error: cannot take the logarithm of -1
		log(100) -> error: write ln(x) or log10(x)
		rand(3) -> error: takes no seed
		rand() < 1 -> true
	`)
}

func TestGreatestAndLeast(t *testing.T) {
	check(t, `
		greatest(34.0, 3.0, 5.0, 767.0) -> 767.0
		greatest(1, NULL) -> 1: INT
		greatest(NULL, NULL) -> NULL
		greatest(1e308, DOUBLE("NaN")) -> NaN
		least(1e308, DOUBLE("NaN")) -> 1e+308
		least("a", "B") -> B
		least(-1, UBIGINT(18446744073709551615)) -> -1: DECIMAL(20,0)
		greatest(DATE("2024-01-01"), "2024-01-01 08:00") -> 2024-01-01 08:00:00: DATETIME
		greatest(1, "2") -> error: cannot mix INT and VARCHAR
	`)
}

func TestCallsThatDoNotResolve(t *testing.T) {
	check(t, `
		nonesuch(1) -> error: unknown function nonesuch
		abs() -> error: wrong number of arguments (0) for abs(x)
		round(1, 2, 3) -> error: wrong number of arguments (3) for round(x[, digits])
		year(19950315) -> error: argument 1 of year(date) must be a date, not INT
		UpPeR("a") -> A
	`)
}
