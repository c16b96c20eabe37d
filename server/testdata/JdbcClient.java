import java.math.BigDecimal;
import java.sql.*;
import java.util.*;

/** Uses a server through JDBC. The address is the argument. */
public class JdbcClient {
    static final String AWKWARD = "it's \\' OR 1=1 -- \"\u00e9\"\n\\";

    static void expect(Object got, Object want) {
        if (!Objects.deepEquals(got, want)) throw new AssertionError("got " + got + ", want " + want);
    }

    static List<String> column(ResultSet rows, String name) throws SQLException {
        List<String> values = new ArrayList<>();
        while (rows.next()) values.add(rows.getString(name));
        return values;
    }

    public static void main(String[] args) throws SQLException {
        for (boolean onServer : new boolean[] {false, true}) {
            String url = "jdbc:mariadb://" + args[0] + "/?useServerPrepStmts=" + onServer;
            try (Connection conn = DriverManager.getConnection(url, "root", System.getenv("VOLLEY_PASSWORD"))) {
                useRows(conn);
                useListings(conn.getMetaData());
            }
        }
        System.out.println("ok");
    }

    static void useRows(Connection conn) throws SQLException {
        conn.createStatement().execute("CREATE OR REPLACE TABLE things (id INT PRIMARY KEY, note VARCHAR(50), price DECIMAL(9,2), seen DATETIME, raw BLOB)");
        Timestamp seen = Timestamp.valueOf("2024-02-29 01:02:03.25");
        byte[] raw = {0, -1, '\'', '\\'};
        conn.setAutoCommit(false);
        PreparedStatement insert = conn.prepareStatement("INSERT INTO things VALUES (?, ?, ?, ?, ?)");
        for (int id = 1; id <= 2; id++) {
            insert.setInt(1, id);
            insert.setString(2, id == 1 ? AWKWARD : "plain");
            insert.setBigDecimal(3, new BigDecimal("-12.50"));
            insert.setTimestamp(4, seen);
            insert.setBytes(5, raw);
            insert.addBatch();
        }
        insert.executeBatch();
        conn.commit();
        conn.createStatement().execute("DELETE FROM things");
        conn.rollback();

        PreparedStatement select = conn.prepareStatement("SELECT * FROM things WHERE note IN (?, ?)");
        select.setString(1, AWKWARD);
        select.setString(2, "') OR ('1'='1");
        ResultSet rows = select.executeQuery();
        expect(rows.next(), true);
        expect(rows.getObject("id"), 1);
        expect(rows.getObject("note"), AWKWARD);
        expect(rows.getObject("price"), new BigDecimal("-12.50"));
        expect(rows.getObject("seen"), seen);
        expect(rows.getBytes("raw"), raw);
        expect(rows.next(), false);
    }

    static void useListings(DatabaseMetaData meta) throws SQLException {
        expect(column(meta.getTables(null, null, "thi%", new String[] {"TABLE"}), "TABLE_NAME"), List.of("things"));
        expect(column(meta.getColumns(null, null, "things", "%"), "COLUMN_NAME"), List.of("id", "note", "price", "seen", "raw"));
        expect(column(meta.getColumns(null, null, "things", "price"), "DATA_TYPE"), List.of("" + Types.DECIMAL));
        expect(column(meta.getPrimaryKeys(null, null, "things"), "COLUMN_NAME"), List.of("id"));
        expect(column(meta.getCatalogs(), "TABLE_CAT").isEmpty(), false);
    }
}
