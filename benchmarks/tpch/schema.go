package tpch

import "github.com/volleysql/volley/vector"

// Table is one of the benchmark's eight tables.
type Table struct {
	Name   string
	Schema vector.Schema
}

// Tables lists the tables, smallest first.
var Tables = []Table{region, nation, supplier, customer, part, partsupp, orders, lineitem}

var (
	region = Table{"region", vector.Schema{
		integer("r_regionkey"), text("r_name"), text("r_comment"),
	}}
	nation = Table{"nation", vector.Schema{
		integer("n_nationkey"), text("n_name"), integer("n_regionkey"), text("n_comment"),
	}}
	supplier = Table{"supplier", vector.Schema{
		identifier("s_suppkey"), text("s_name"), text("s_address"), integer("s_nationkey"), text("s_phone"),
		decimal("s_acctbal"), text("s_comment"),
	}}
	customer = Table{"customer", vector.Schema{
		identifier("c_custkey"), text("c_name"), text("c_address"), integer("c_nationkey"), text("c_phone"),
		decimal("c_acctbal"), text("c_mktsegment"), text("c_comment"),
	}}
	part = Table{"part", vector.Schema{
		identifier("p_partkey"), text("p_name"), text("p_mfgr"), text("p_brand"), text("p_type"), integer("p_size"),
		text("p_container"), decimal("p_retailprice"), text("p_comment"),
	}}
	partsupp = Table{"partsupp", vector.Schema{
		identifier("ps_partkey"), identifier("ps_suppkey"), integer("ps_availqty"), decimal("ps_supplycost"),
		text("ps_comment"),
	}}
	orders = Table{"orders", vector.Schema{
		identifier("o_orderkey"), identifier("o_custkey"), text("o_orderstatus"), decimal("o_totalprice"),
		date("o_orderdate"), text("o_orderpriority"), text("o_clerk"), integer("o_shippriority"), text("o_comment"),
	}}
	lineitem = Table{"lineitem", vector.Schema{
		identifier("l_orderkey"), identifier("l_partkey"), identifier("l_suppkey"), integer("l_linenumber"),
		decimal("l_quantity"), decimal("l_extendedprice"), decimal("l_discount"), decimal("l_tax"),
		text("l_returnflag"), text("l_linestatus"), date("l_shipdate"), date("l_commitdate"), date("l_receiptdate"),
		text("l_shipinstruct"), text("l_shipmode"), text("l_comment"),
	}}
)

func identifier(name string) vector.Field { return field(name, vector.BigIntType) }
func integer(name string) vector.Field    { return field(name, vector.IntType) }
func decimal(name string) vector.Field    { return field(name, vector.DecimalType(15, 2)) }
func date(name string) vector.Field       { return field(name, vector.DateType) }
func text(name string) vector.Field       { return field(name, vector.TextType) }

func field(name string, t vector.Type) vector.Field {
	return vector.Field{Name: name, Type: t, NotNull: true}
}
