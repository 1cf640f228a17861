// Settings for engines, filled in for this server and ref.

import { html } from "./preact.js";
import { pinned, serverUrl } from "./api.js";
import { Code } from "./parts.js";
import { signInSettings } from "./signin.js";

/** The URL names a commit only if the user chose one. */
const catalogUrl = (at, chosen) => `${serverUrl}/iceberg/${at.name && !/[@~^*]/.test(chosen ?? "") ? at.name : pinned(at)}`;

const lines = (...all) => all.filter((line) => typeof line === "string").join("\n");

const secret = () => (signInSettings().issuer ? "YOUR_TOKEN" : "YOUR_KEY");

const python = (url) => lines(
  "from pyiceberg.catalog import load_catalog",
  "",
  `catalog = load_catalog(uri="${url}"${signInSettings() ? `, token="${secret()}"` : ""})`);

export function Connect({ at, parameters }) {
  const url = catalogUrl(at, parameters.ref);
  const signedIn = Boolean(signInSettings());
  const settings = {
    PyIceberg: python(url),
    Spark: lines(
      "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
      "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
      "spark.sql.catalog.lake.type=rest",
      `spark.sql.catalog.lake.uri=${url}`,
      "spark.sql.catalog.lake.header.X-Iceberg-Access-Delegation=vended-credentials",
      "spark.sql.catalog.lake.cache-enabled=false",
      signedIn && `spark.sql.catalog.lake.token=${secret()}`),
    Trino: lines(
      "connector.name=iceberg",
      "iceberg.catalog.type=rest",
      `iceberg.rest-catalog.uri=${url}`,
      "iceberg.rest-catalog.vended-credentials-enabled=true",
      "iceberg.sorted-writing.local-staging-path=/tmp/trino-sorting",
      signedIn && "iceberg.rest-catalog.security=OAUTH2",
      signedIn && `iceberg.rest-catalog.oauth2.token=${secret()}`,
      "# Add the settings of your storage, such as fs.s3.enabled=true and s3.*"),
    "Command line": lines(`export REFCACHE_URL=${serverUrl}`, signedIn && `export REFCACHE_TOKEN=${secret()}`, "refcache branch"),
  };
  return html`
    ${(at.type !== "BRANCH" || url.endsWith(at.hash)) && html`<p class="notice">A tag or a commit is read-only.</p>`}
    ${Object.entries(settings).map(([title, text]) => html`<section><${Code} title=${title} text=${text} /></section>`)}`;
}

export const FirstTable = ({ at }) => html`<section id="first-table">
  <${Code} title="Make a first table" text=${lines(
    '# pip install "pyiceberg[pyarrow]"',
    "import pyarrow as pa",
    python(catalogUrl(at)),
    'rows = pa.table({"id": [1, 2, 3]})',
    'catalog.create_namespace("shop")',
    'catalog.create_table("shop.orders", rows.schema).append(rows)')} />
  <p class="quiet">Run this in Python, and the table appears above. “Connect” has the settings for Spark and Trino.</p>
</section>`;
