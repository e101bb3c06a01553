// report.html, as Chromium draws it.
#include <unistd.h>

#include "tests/e2e/ci/project.h"

namespace harnessgen {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Page : public Project {
 protected:
  // The elements that the page's script made.
  std::string Draw(const std::string& check) const {
    Expect(1, "harnessgen " + check);
    fs::rename(path() / "harnessgen-out/report.html", path() / "alone.html");
    const Exit exit = Shell(fmt::format(
        "HOME=$PWD chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --user-data-dir=profile --enable-logging=stderr {} --dump-dom "
        "alone.html",
        geteuid() == 0 ? "--no-sandbox" : ""));
    EXPECT_THAT(exit.err, Not(HasSubstr("CONSOLE")));
    const std::string drawn = exit.out.substr(std::min(exit.out.rfind("</script>"), exit.out.size()));
    EXPECT_THAT(drawn, AllOf(Not(HasSubstr("NaN")), Not(HasSubstr("undefined"))));
    return drawn;
  }
};

TEST_F(Page, ShadesTheSourceAndKeepsItText) {
  EXPECT_THAT(Draw("cover"), AllOf(HasSubstr(">2 findings<"), HasSubstr("first timeline"),
                                   HasSubstr(R"(<summary class="line doubt" data-line="15">)"),
                                   HasSubstr("a &lt; 0 is true: <span>no test takes this"),
                                   HasSubstr("b == c is true: <span>kind_of_triangle(a = "),
                                   HasSubstr("&lt;/script&gt;&lt;b&gt;never")));
}

TEST_F(Page, ShowsTheCompilerGridAndWhereTracesPart) {
  EXPECT_THAT(
      Draw("ct"),
      AllOf(HasSubstr(R"(<code>equal</code></td><td class="bad">branch</td><td class="bad">branch</td>)"),
            HasSubstr(R"(<code>pick</code></td><td class="good">ok</td>)"), HasSubstr("Where the two traces part")));
}

TEST_F(Page, PlotsBothBuildsAroundAFlip) {
  EXPECT_THAT(Draw("fp"), AllOf(HasSubstr("result in each build"), HasSubstr(R"(<rect class="flip")")));
  const Json points = ReadReport().findings.at(0).extra.at("plot").at("points");
  EXPECT_NE(points[12]["values"][0], points[12]["values"][1]);
  EXPECT_EQ(points[0]["values"][0], points[0]["values"][1]);
}

TEST_F(Page, DrawsTheGraphAroundAMissingEdge) {
  EXPECT_THAT(Draw("deps"),
              AllOf(HasSubstr("bad edge"), HasSubstr(">second.dat</text>"), HasSubstr(">first.dat</text>")));
}

}  // namespace
}  // namespace harnessgen
