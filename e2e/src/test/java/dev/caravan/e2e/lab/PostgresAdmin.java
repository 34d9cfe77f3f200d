package dev.caravan.e2e.lab;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.PrivateFiles;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** This record is the administrator of a test cluster's PostgreSQL. */
public record PostgresAdmin(LocalCluster cluster) {
    public static final String ROLE = "plain";
    public static final String DATABASE = "managed";
    public static final String PASSWORD = "plain-password";

    public void execute(String database, String... statements) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:" + url(database), "caravan", new PrivateFiles(cluster.spec()).databasePassword());
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /**
     * Makes a role with only the rights that docs/deploying.md lists, and takes from everyone what a managed service may.
     * Returns job-api's settings for it.
     */
    public Map<String, String> ordinaryRole(String urlParameters) throws IOException, SQLException {
        execute(
                "postgres",
                "CREATE ROLE " + ROLE + " LOGIN PASSWORD '" + PASSWORD + "'",
                "CREATE DATABASE " + DATABASE);
        execute(
                DATABASE,
                "REVOKE ALL ON DATABASE " + DATABASE + " FROM PUBLIC",
                "REVOKE ALL ON SCHEMA public FROM PUBLIC",
                "REVOKE ALL ON pg_stat_activity FROM PUBLIC",
                """
                DO $$ DECLARE f regprocedure; BEGIN
                  FOR f IN SELECT oid FROM pg_proc WHERE proname ~ '^pg_(.*wal|control_|stat_get_activity)' LOOP
                    EXECUTE format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', f);
                  END LOOP;
                END $$""",
                "GRANT CONNECT ON DATABASE " + DATABASE + " TO " + ROLE,
                "GRANT USAGE, CREATE ON SCHEMA public TO " + ROLE);
        return Map.of(
                "caravan.database.url", url(DATABASE) + urlParameters,
                "caravan.database.user", ROLE,
                "caravan.database.password", PASSWORD);
    }

    private String url(String database) {
        return "postgresql://127.0.0.1:" + cluster.port(Part.POSTGRES) + "/" + database;
    }
}
