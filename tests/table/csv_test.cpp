#include <cmath>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

std::string reread(const std::string& text, const Settings& settings = {}) {
  return Table::parse_csv(text, options_of(settings)).format("csv");
}

}  // namespace

TEST_CASE("a file as people save it reads as the clean one does") {
  const std::string clean = "time,arm,age\n1.5,a,47\n0.25,b c,\n3,a,61\n";
  for (const char* text : {
           "time,arm,age\r\n1.5,a,47\r\n0.25,b c,NA\r\n3,a,61",
           "time,arm,age\r1.5,a,47\r0.25,b c,.\r3,a,61\r",
           "\xEF\xBB\xBFtime;arm;age\n1,5;a;47\n0,25;b c;n/a\n3;a;61\n",
           "time\tarm\tage\n1,5\ta\t47\n0,25\tb c\t\n3\ta\t61\n",
           "time|arm|age\n1.5|a|47\n.25|b c|NULL\n+3|a|6.1e1\n",
           R"("time","arm","age"
"1,5","a","47"
"0,25","b c",""
"3","a","61")",
           " time , arm ,age\n 1.5 , \"a\" , 47\n0.25,b c ,  \n3,a,61\xC2\xA0\n",
           "Trial export\n\ntime,arm,age\n\n1.5,a,47\n,,\n0.25,b c,\n3,a,61\n\n\n",
           "Trial export,,\n,,\ntime,arm,age\n1.5,a,47\n0.25,b c,\n3,a,61\n",
           "Trial 7, final data\ntime,arm,age\n1.5,a,47\n0.25,b c,\n3,a,61\n",
           "sep=;\ntime;arm;age\n1.5;a;47\n0.25;b c;\n3;a;61\n",
           "\"\",time,arm,age,\n1,1.5,a,47,\n2,0.25,b c,,\n3,3,a,61,\n",
       }) {
    INFO(text);
    CHECK_EQ(reread(text), clean);
  }
  CHECK_EQ(reread("age\n47,5\n50\n"), "age\n47.5\n50\n");
  CHECK_EQ(reread("age\n47\n\n50\n\n"), "age\n47\n\n50\n");
  CHECK_EQ(reread("stage\nII\nIV\n"), "stage\nII\nIV\n");
}

TEST_CASE("quotes keep separators, line ends and quotes inside a cell") {
  const Table table =
      Table::parse_csv("note,x\n\"a,b\",1\n\"two\nlines\",2\n\"say \"\"hi\"\"\",3\n5\" tall,4\n");
  CHECK_EQ(table.texts("note"), Texts{"a,b", "two\nlines", "say \"hi\"", "5\" tall"});
  CHECK_EQ(Table::parse_csv(table.format("csv")).texts("note"), table.texts("note"));
}

TEST_CASE("what cannot be read safely is refused with the cause") {
  CHECK_REFUSED(reread("a,b\n1,2\n3,4\n5,6,7\n"), "Row 3", "line 4", "3 cells");
  CHECK_REFUSED(reread("a,b\n1,2\n3,4\n5\n"), "Row 3", "1 cell");
  CHECK_REFUSED(reread("a,b\n1,x\n2,\"big\n3,y\n4,size 2\"\n"), "Row 2", "stray quote");
  CHECK_REFUSED(reread("a,a\n1,2\n"), "Two columns", "\"a\"");
  CHECK_REFUSED(reread("1,2\n3,4\n"), "header");
  CHECK_REFUSED(reread("a,b\n1,caf\xE9\n"), "row 1", "UTF-8");
  CHECK_REFUSED(reread(" \n"), "empty");
  CHECK_REFUSED(reread("a;b\n1.234;2\n987;3\n"), "1.234", "decimal");
  CHECK_EQ(reread("a;b\n1.234;2\n", {{"decimal", "point"}}), "a,b\n1.234,2\n");
}

TEST_CASE("a word deep in a large file makes its column text, at any thread count") {
  std::string text = "id,x,y\n";
  for (int row = 1; row <= 90'000; ++row) {
    text += "p" + std::to_string(row % 50'000) + "," + (row == 80'000 ? "oops" : "1.5") + "," +
            std::to_string(row) + "\n";
  }
  const Table table = Table::parse_csv(text, {{"threads", "4"}});
  CHECK(table.format("csv") == text);
  CHECK(reread(text, {{"threads", "1"}}) == text);
  CHECK_REFUSED(fit(table, {{"time", "x"}}), "\"x\", row 80000", "oops");
}

TEST_CASE("users' text stays text when written") {
  Table table;
  table.add_text("=name", {"=1+1", "@x", "</script>\"\\", "\x1B[2J"})
      .add_numbers("n", {-1, 1e5, NAN, INFINITY});
  CHECK_EQ(table.format("csv"),
           "\"'=name\",n\n\"'=1+1\",-1\n\"'@x\",100000\n\"</script>\"\"\\\",\n\x1B[2J,inf\n");
  CHECK_NE(table.format("json").find(R"({"=name": "\u003c/script>\"\\", "n": null})"),
           std::string::npos);
  CHECK_EQ(table.format("text").find('\x1B'), std::string::npos);
}
