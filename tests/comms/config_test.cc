#include <gtest/gtest.h>

#include "comms/config_file.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

comms::CommsConfig Read(const std::string& text) {
  const Scratch scratch;
  return comms::ReadConfigFile(scratch.Write("c.toml", text));
}

TEST(Config, GivesEachGroupItsOwnOptionsAndNoOthers) {
  const comms::CommsConfig config = Read(
      "\xef\xbb\xbf[comms.replicate]\r\ncga_cluster_size = 0\r\nmin_ctas = 64\nmax_ctas = 64\n"
      "net_name = 'iB'\n[comms.exchange]\n");
  EXPECT_EQ(config[comms::Group::kReplicate],
            (comms::GroupOptions{0, 64, 64, comms::Net::kInfiniBand}));
  EXPECT_EQ(config[comms::Group::kReduce], std::nullopt);
  EXPECT_EQ(config[comms::Group::kExchange], (comms::GroupOptions{4, 1, 32, comms::Net::kAny}));
  EXPECT_EQ(Read("comms.reduce.net_name = 'SOCKET'")[comms::Group::kReduce]->net,
            comms::Net::kSocket);
  EXPECT_EQ(Read("")[comms::Group::kReplicate], std::nullopt);
}

TEST(Config, NamesTheKeyAndTheLineOfEachMistake) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"cga_cluster_size = 9",
       "line 2: comms.reduce.cga_cluster_size must be a whole number from 0 to 8, not 9"},
      {"cga_cluster_size = -1", "comms.reduce.cga_cluster_size must be"},
      {"min_ctas = 0", "comms.reduce.min_ctas must be a whole number from 1 to 64"},
      {"max_ctas = 65", "comms.reduce.max_ctas must be"},
      {"max_ctas = 4294967297", "comms.reduce.max_ctas must be"},
      {"max_ctas = 4.0", "comms.reduce.max_ctas must be"},
      {"max_ctas = '4'", "comms.reduce.max_ctas must be"},
      {"min_ctas = 33", "comms.reduce.min_ctas must be at most max_ctas, which is 32"},
      {"net_name = 'tcp'", R"(comms.reduce.net_name must be "IB" or "socket")"},
      {"net_name = 1", "comms.reduce.net_name must be"},
      {"maxctas = 4", "line 2: comms.reduce.maxctas is unknown"},
      {"[comms.gather]", "line 2: comms.gather is unknown"},
      {"[worker]", "line 2: worker is unknown"},
      {"[[comms.exchange]]", "comms.exchange must be a table"},
      {"max_ctas = 1\nmax_ctas = 2", "line 3: this is not TOML"},
      {"a = " + std::string(10'000, '['), "this is not TOML"},
      {std::string(40'000, '#'), "32.0 KiB at most"},
  };
  for (const auto& mistake : mistakes)
    EXPECT_TRUE(Rejects(mistake.second, [&] { Read("[comms.reduce]\n" + mistake.first); }));
  EXPECT_TRUE(
      FailsWith(ErrorCode::kNotFound, "/no/such", [] { comms::ReadConfigFile("/no/such"); }));
  EXPECT_TRUE(Rejects("directory", [] { comms::ReadConfigFile("/"); }));
}

}  // namespace
}  // namespace edgewise::test
