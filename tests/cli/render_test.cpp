#include "cli/render/render.h"

#include <set>

#include "cli/base/text.h"
#include "cli/render/scale.h"
#include "cli/report/json.h"
#include "cli/report/metrics.h"
#include "support/catch.h"

namespace dnscachesim::cli {
namespace {

using Ticks = std::vector<double>;

/// A report with `name` in every place that takes text.
Report report_naming(const std::string& name) {
  Report report("replay");
  Json& points = report["points"];
  for (const int capacity : {10, 100, 1000}) {
    Json& point = points.emplace_back();
    point["name"] = name;
    point["capacity"] = capacity;
    point["hit_rate"] = capacity / 2000.0;
  }
  report["parts"][name] = 3;
  report["settings"]["filter"] = name;
  report.warn({"odd", name});
  report.add(Headline{name});
  report.add(Note{name});
  report.add(Listing{name, {"x" + name}});
  report.add(Facts::shares(name, report["parts"], Unit::kCount));
  report.add(Table(name, points, {{"name", name}, "capacity"}));
  report.add(LineChart(name, {"capacity", name}, {"hit_rate", name})
                 .add_series(name, points)
                 .add_series("other", points)
                 .set_mark(name, points.back()));
  report.add(BarChart(name, {"hits", name}).add_bar(name, report["parts"]));
  return report;
}

TEST_CASE("figures are shown in their units") {
  CHECK(show(1'204'113) == "1,204,113");
  CHECK(show(UINT64_MAX, Unit::kCount) == "18,446,744,073,709,551,615");
  CHECK(show(-123'456, Unit::kCount) == "-123,456");
  CHECK(show(0.9312, Unit::kShare) == "93.1%");
  CHECK(show(0.9999, Unit::kShare) == "99.99%");
  CHECK(show(1'310'720, Unit::kBytes) == "1.25 MiB");
  CHECK(show(1'048'575, Unit::kBytes) == "1.00 MiB");
  CHECK(show(12, Unit::kBytes) == "12 B");
  CHECK(show(133.25e12, Unit::kDecimalBytes) == "133 TB");
  CHECK(show(131.44, Unit::kEntryBytes) == "131.4 B");
  CHECK(show(0.125, Unit::kChange) == "+12.5%");
  CHECK(show(-0.0052, Unit::kPoints) == "-0.52 pt");
  CHECK(show(7500, Unit::kSeconds) == "2 h 5 min");
  CHECK(show(119.7, Unit::kSeconds) == "2 min");
  CHECK(show(59.2, Unit::kSeconds) == "59.2 s");
  CHECK(show(3590, Unit::kSeconds) == "59 min 50 s");
  CHECK(show(86'000, Unit::kSeconds) == "23 h 53 min");
  CHECK(show(1500, Unit::kNanoseconds) == "1.50 µs");
  CHECK(show(893'000, Unit::kPerSecond) == "893k/s");
  CHECK(show(1'700'000'000, Unit::kTime) == "2023-11-14 22:13:20 UTC");
  CHECK(show(std::nan(""), Unit::kShare) == "–");
  CHECK(show_brief(250e9, Unit::kCount) == "250G");
}

TEST_CASE("a metric is defined once, and found by the end of its path or by its object") {
  std::set<std::string_view> keys;
  for (const Metric& metric : metrics()) {
    CAPTURE(metric.key);
    CHECK(keys.insert(metric.key).second);
  }
  CHECK(find_metric("memory.bytes_per_entry")->better == Better::kLower);
  CHECK(find_metric("savings.bytes_per_entry")->better == Better::kHigher);
  CHECK(unit_of("memory.breakdown.index") == Unit::kBytes);
  CHECK(find_metric("no_such_thing") == nullptr);
}

TEST_CASE("axes have round ticks") {
  CHECK(Scale::rounded(0.13, 0.77, Unit::kShare, 3).ticks().size() == 5);
  CHECK(Scale::rounded(0, 0, Unit::kCount, 4).ticks() == Ticks{0, 1});
  CHECK(Scale::rounded(0, 3000, Unit::kBytes, 3).ticks() == Ticks{0, 1024, 2048, 3072});
  CHECK(Scale::exact(0, 200, Unit::kSeconds, 4).ticks() == Ticks{0, 60, 120, 180});
  CHECK(Scale::logarithmic(90, 2e5, Unit::kCount, 5).ticks() == Ticks{100, 1e3, 1e4, 1e5});
  CHECK(Scale::logarithmic(10, 1000, Unit::kCount, 5).position(100) == Approx(0.5));
}

TEST_CASE("one statement of a figure reaches every format") {
  Report report("replay");
  report["cache"]["hits"] = 1500;
  report["cache"]["hit_rate"] = 0.75;
  report.add(Facts("Cache", report["cache"], {"hits", "hit_rate", "misses"}));
  CHECK(render_table(report, {}) == "Cache\n  Hits      1,500\n  Hit rate  75.0%\n");
  CHECK_THAT(json_text(report.data()), ContainsSubstring("\"hit_rate\": 0.75"));
  CHECK_THAT(render_csv(report),
             ContainsSubstring("\ncache.hits,1500,count\ncache.hit_rate,0.75,ratio\n"));
  CHECK_THAT(render_markdown(report), ContainsSubstring("| Hit rate | 75.0% |"));
  CHECK_THAT(render_html(report), ContainsSubstring(">75.0%</td>"));
}

TEST_CASE("data holds what it would once saved and read back") {
  const Json data = {{"rate", std::nan("")},
                     {"samples", std::vector{1.5, HUGE_VAL}},
                     {"limit", std::optional<int>()},
                     {"gain", 12'345},
                     {"loss", -3}};
  CHECK(data.dump() == R"({"rate":null,"samples":[1.5,null],"limit":null,"gain":12345,"loss":-3})");
  CHECK(Json::parse(json_text(data)) == data);
  CHECK(count_at(data, "gain") == 12'345);
  CHECK_THROWS_WITH(count_at(data, "loss"), "loss is missing or wrong");
  CHECK_THROWS_WITH(number_at(data, "rate"), "rate is missing or wrong");
  CHECK_THROWS_WITH(text_at(data, "gain.name"), "gain.name is missing or wrong");
}

TEST_CASE("details stay out of the first screen") {
  Report report("replay");
  report.add(Note{"always"});
  report.add(Note{"brief"}, Shown::kInBrief);
  report.add(Note{"detail"}, Shown::kInDetail);
  report.add(Note{"page"}, Shown::kInHtml);
  CHECK(render_table(report, {}) == "always\nbrief\n");
  CHECK(render_table(report, {.details = true}) == "always\ndetail\n");
  CHECK(render_markdown(report) == "## dnscachesim replay\n\nalways\n\ndetail\n");
  CHECK_THAT(render_html(report), ContainsSubstring(">page<") && !ContainsSubstring(">brief<"));
}

TEST_CASE("a partial report says so in every format") {
  Report report = report_naming("a");
  report.set_csv(Table("", report["points"], {"capacity"}));
  report.mark_partial();
  for (const Format& format : formats_with_image()) {
    CAPTURE(format.name);
    CHECK_THAT(lower_case(format.render(report, {})), ContainsSubstring("partial"));
  }
}

TEST_CASE("control codes and invalid UTF-8 reach no output") {
  const Report report = report_naming("a\x1b[2J\xff\xc2\x9b\r\a\xed\xa0\x80z");
  for (const Format& format : formats_with_image()) {
    CAPTURE(format.name);
    const std::string text = format.render(report, {});
    CHECK(text.find_first_of("\x1b\xff\r\a\xed") == std::string::npos);
  }
  CHECK(printable("é\n\xc0\xaf") == R"(é\x0a\xc0\xaf)");
}

TEST_CASE("wide and combining characters keep a table's columns in line") {
  // Each takes four columns.
  const std::string names[] = {"oslo",
                               "東京",
                               "서울",
                               "ＡＢ",
                               "🚀⚡",
                               "cafe\u0301",
                               "\u304b\u3099\u304d\u3099",
                               "a\u20d7b\u200dcd",
                               "\u0e20\u0e39\u0e40\u0e01\u0e47\u0e15"};
  Table table("", {}, {"site", "hits"});
  std::string expected = "  Site    Hits\n  lisbon     1\n";
  table.rows.push_back({{"lisbon", 1}});
  for (const std::string& name : names) {
    table.rows.push_back({{name, 25}});
    expected += "  " + name + "      25\n";
  }
  Report report("fleet");
  report.add(table);
  CHECK(render_table(report, {}) == expected);
  for (const std::string& name : names)
    CHECK_THAT(render_markdown(report), ContainsSubstring("| " + name + "   |   25 |"));
}

TEST_CASE("a label is cut by columns, and an accent stays with its letter") {
  CHECK(shortened("東京都", 6) == "東京都");
  CHECK(shortened("東京都", 4) == "東…");
  CHECK(shortened("cafe\u0301 noir", 5) == "cafe\u0301…");
}

TEST_CASE("markup in a name stays text") {
  const Report report = report_naming(R"(<img src="x">&|[a](b)*)");
  CHECK_THAT(render_html(report), !ContainsSubstring("<img") && !ContainsSubstring("\"x\"") &&
                                      ContainsSubstring("&lt;img src=&quot;x&quot;&gt;&amp;"));
  CHECK_THAT(render_image(report), !ContainsSubstring("<img"));
  CHECK_THAT(render_markdown(report),
             ContainsSubstring(R"(\<img src="x"\>\&\|\[a\](b)\*)") && !ContainsSubstring(" <img"));
}

TEST_CASE("no CSV cell is a formula, and negative numbers stay numbers") {
  Report report("inspect");
  for (const Json& name : {Json("=1+1"), Json(" @a"), Json("-x"), Json("a;=b\""), Json(-2.5)}) {
    report["rows"].emplace_back()["name"] = name;
  }
  report.set_csv(Table("", report["rows"], {"name"}));
  CHECK(render_csv(report) == "name\n'=1+1\n' @a\n'-x\n\"a;=b\"\"\"\n-2.5\n");
}

TEST_CASE("charts fit the terminal, and survive one point and all zeroes") {
  Report report = report_naming("lru");
  Json flat;
  Json& point = flat.emplace_back();
  point["capacity"] = point["hits"] = 0;
  LineChart chart("Flat", "capacity", "hits");
  chart.log_x = true;
  report.add(chart.add_series("a", flat));
  report.add(BarChart("Nothing", "hits", point));
  for (const size_t width : {40, 80}) {
    const std::string text = render_table(report, {{.width = width}});
    for (size_t start = 0, end = 0; (end = text.find('\n', start)) != text.npos; start = end + 1) {
      CHECK(display_width(text.substr(start, end - start)) <= width);
    }
  }
  CHECK_THAT(render_html(report), !ContainsSubstring("nan") && !ContainsSubstring("inf%"));
}

}  // namespace
}  // namespace dnscachesim::cli
