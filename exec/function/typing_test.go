package function_test

import "testing"

func TestArithmeticTypes(t *testing.T) {
	check(t, `
		TINYINT(127) + TINYINT(1) -> 128: BIGINT
		INT(2147483647) * INT(2147483647) -> 4611686014132420609: BIGINT
		BIGINT(9223372036854775807) + 1 -> error: 9223372036854775807 + 1 is out of range for BIGINT
		UBIGINT(9223372036854775807) + 1 -> 9223372036854775808: BIGINT UNSIGNED
		UBIGINT(0) - 1 -> error: out of range for BIGINT UNSIGNED
		TRUE + TRUE -> 2: BIGINT
		0.1 + 0.2 -> 0.3: DECIMAL(3,1)
		1 - col(DECIMAL(0.05, 15, 2)) -> 0.95: DECIMAL(16,2)
		col(DECIMAL(1.25, 15, 2)) * col(DECIMAL(0.5, 4, 3)) -> 0.62500: DECIMAL(19,5)
		col(99) + 0.001 -> 99.001: DECIMAL(14,3)
		99999999999999999999999999999999999999 + 1 -> error: out of range for DECIMAL(38,0)
		99999999999999999999999999999999999999 + 0.1 -> error: out of range
		DECIMAL(1, 38, 20) * DECIMAL(1, 38, 20) -> error: needs 40 digits after the point
		0.1 + 0.2e0 -> 0.30000000000000004: DOUBLE
		FLOAT(1.5) * FLOAT(2) -> 3: DOUBLE
		1e308 * 10 -> error: out of range for DOUBLE
		1.5 + NULL -> NULL
		NULL * NULL -> NULL
		"9007199254740993" + 0 -> 9007199254740993: BIGINT
		col("1.5") * 2 -> 3: DOUBLE
		"12abc" + 1 -> error: cannot convert '12abc'
	`)
}

func TestComparisonsAcrossTypes(t *testing.T) {
	check(t, `
		col(BIGINT(9007199254740993)) == "9007199254740992" -> false
		col("9007199254740993") > col(BIGINT(9007199254740992)) -> true
		col(7) < "7.000000000000000000000000000000000000000000001" -> true
		col(-7) > col("-7.01") -> true
		col(7) == " 7.0" -> true
		col(7) == "7abc" -> error: cannot compare '7abc' with a number
		col(0.1e0) == "0.1" -> true
		col(TRUE) == "true" -> true
		col(TRUE) == 2 -> false
		col(-1) < UBIGINT(18446744073709551615) -> true
		col(FLOAT(0.1)) == 0.1 -> true
		DOUBLE("NaN") == col(DOUBLE("NaN")) -> true
		DOUBLE("NaN") > col(DOUBLE("inf")) -> true
		-0e0 == col(0e0) -> true
		"a" == "A" -> false
		"a" == "a " -> false
		"Z" < "a" -> true
		col(DATE("2024-01-01")) == "2024-01-01" -> true
		col(DATE("2024-01-01")) == "2024-01-01 08:00" -> false
		col(DATE("2024-01-01")) < "2024-01-01 08:00" -> true
		col(DATE("2024-01-01")) >= col("2024-01-01 08:00") -> false
		col(DATETIME9("2024-01-01")) < "9999-12-31" -> true
		col(DATETIME9("2024-01-01")) > DATE("0001-01-01") -> true
		col(TIME("08:00")) < "9:00" -> true
		col(DATE("2024-01-01")) == 20240101 -> error: cannot compare DATE with INT
		col(DATE("2024-01-01")) == TIME("08:00") -> error: cannot compare DATE with TIME
		col(DATE("2024-01-01")) == NULL -> NULL: BOOLEAN
		NULL == col("a") -> NULL
		IN(col(2), 1.5, "2", 3e0) -> true
		IN(col(2), 1.5, 2.5) -> false
		IN(col(2), 1, NULL) -> NULL
		IN(2, col(1), col(2.0)) -> true
		IN(NULL, "a", 1) -> NULL
		IN(col(DATE("2024-01-01")), "2023-01-01", "2024-01-01") -> true
	`)
}

func TestCommonTypes(t *testing.T) {
	check(t, `
		CASE(FALSE, 1, 2.50) -> 2.50: DECIMAL(12,2)
		CASE(0.5, 1, 2e0) -> 1: DOUBLE
		CASE(NULL, "a") -> NULL: VARCHAR
		CASE(TRUE, 1, INT("abc")) -> 1
		CASE(TRUE, 1, "none") -> error: cannot mix INT and VARCHAR: cast one of them
		CASE(DATE("2024-01-01"), 1) -> error: a condition must be BOOLEAN or a number, not DATE
		COALESCE(NULL, NULL) -> NULL
		COALESCE(TRUE, 2) -> 1: INT
		COALESCE(TINYINT(-1), UTINYINT(255)) -> -1: SMALLINT
		COALESCE(DATE(NULL), "2024-01-01") -> 2024-01-01: DATE
		COALESCE(DATE("2024-01-01"), DATETIME9(NULL)) -> 2024-01-01 00:00:00: DATETIME(9)
		COALESCE(DATE(NULL), "never") -> never: VARCHAR
		COALESCE(DATE(NULL), TIME(NULL)) -> error: cannot mix DATE and TIME
		COALESCE("a", BLOB("b")) -> a: BLOB
	`)
}
