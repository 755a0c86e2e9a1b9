// From bytes to lines: endings, encodings, compression, archives and folders.
#include <archive.h>
#include <archive_entry.h>
#include <zstd.h>

#include <random>

#include "common/text.h"
#include "graph/io/line_reader.h"
#include "graph/io/sources/parts.h"
#include "tests/graph/reading.h"

namespace edgewise::test {
namespace {

using namespace std::literals;
using Lines = std::vector<std::string>;

struct Packing {
  int format = ARCHIVE_FORMAT_RAW;
  int filter = ARCHIVE_FILTER_NONE;
};

constexpr Packing kGzip = {.filter = ARCHIVE_FILTER_GZIP};
constexpr Packing kZip = {.format = ARCHIVE_FORMAT_ZIP};
constexpr Packing kZstd = {.filter = ARCHIVE_FILTER_ZSTD};
constexpr Packing kBzip2 = {.filter = ARCHIVE_FILTER_BZIP2};
constexpr Packing kXz = {.filter = ARCHIVE_FILTER_XZ};

std::string Pack(Packing packing, const std::vector<NamedBytes>& files) {
  std::string packed(1 << 22, '\0');
  std::size_t size = 0;
  archive* const writer = archive_write_new();
  const bool is_tar = packing.format == ARCHIVE_FORMAT_TAR_USTAR;
  (is_tar                                 ? archive_write_set_format_ustar
   : packing.format == ARCHIVE_FORMAT_ZIP ? archive_write_set_format_zip
                                          : archive_write_set_format_raw)(writer);
  archive_write_add_filter(writer, packing.filter);
  archive_write_set_options(writer, "compression-level=1");
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, packed.data(), packed.size(), &size);
  for (const auto& [name, bytes] : files) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(bytes));
    EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  EXPECT_EQ(archive_write_free(writer), ARCHIVE_OK);
  return packed.substr(0, size);
}

std::string Gzip(std::string_view text) { return Pack(kGzip, {{"text", text}}); }

// The zstd program adds a checksum, and libarchive's writer does not.
std::string ZstdWithChecksum(std::string_view text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  ZSTD_CCtx* const context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  packed.resize(ZSTD_compress2(context, packed.data(), packed.size(), text.data(), text.size()));
  ZSTD_freeCCtx(context);
  return packed;
}

Lines LinesOf(std::string_view bytes) {
  const Scratch scratch;
  Lines lines;
  graph::ForEachPart(scratch.Write("no-ending", bytes), [&](graph::Input& part) {
    graph::LineReader(part).ForEachLine([&](std::string_view line) { lines.emplace_back(line); });
  });
  return lines;
}

TEST(LineReader, FindsEveryEndingWhereverItsBufferEnds) {
  std::mt19937 random(1);
  Lines lines;
  std::string text;
  while (text.size() < 3'000'000) {
    lines.emplace_back(1 + (random() % 50'000 == 0 ? 200'000 : random() % 3), 'x');
    text += lines.back() + std::array{"\n", "\r\n", "\r"}[random() % 3];
  }
  EXPECT_TRUE(LinesOf(text) == lines);
  EXPECT_TRUE(LinesOf(Gzip(text)) == lines);
}

TEST(Encodings, AllGiveTheSameIds) {
  for (const std::string_view bytes :
       {"\xC3\xA9 \xE2\x82\xAC\n"sv, "\xEF\xBB\xBF\xC3\xA9 \xE2\x82\xAC\n"sv,
        "\xFF\xFE\xE9\0 \0\xAC\x20\n\0"sv, "\xFE\xFF\0\xE9\0 \x20\xAC\0\n"sv}) {
    EXPECT_EQ(Edges(bytes), "\u00E9>\u20AC");
  }
  for (const auto& [bytes, encoding] :
       {std::pair("\xE9 \x80\r\n"sv, "windows-1252"), {"\xE9\0 \0\xAC\x20"sv, "utf-16le"}}) {
    EXPECT_TRUE(Refused(bytes, fmt::format("--encoding {}", encoding)));
    EXPECT_EQ(Edges(bytes, {.encoding = encoding}), "\u00E9>\u20AC");
  }
  EXPECT_EQ(Edges("\xEF\xBB\xBF\xC3\xA9 b\n", {.encoding = "windows-1252"}), "\u00E9>b");
  EXPECT_EQ(Edges("\x95\x5C b\n", {.encoding = "CP932"}), "\u8868>b");
  EXPECT_TRUE(Refused("\xFF\xFEx\0 \0y\0\n\0z"sv, "line 2: this is not UTF-16LE text"));
  EXPECT_TRUE(Refused("a b\n", "the encoding 'runes' is not known", {.encoding = "runes"}));
}

TEST(Gzip, MayHaveSeveralMembersAndPadding) {
  EXPECT_EQ(LinesOf(Gzip("a b\nb") + Gzip("") + Gzip(" c\n") + std::string(512, '\0')),
            (Lines{"a b", "b c"}));
}

TEST(Gzip, ThatIsCutShortAnywhereIsAnError) {
  const std::string whole = Gzip("a b\nb c\nc d\n");
  for (std::size_t size = 2; size < whole.size(); ++size) {
    EXPECT_TRUE(Rejects("cut short", [&] { LinesOf(whole.substr(0, size)); })) << size;
  }
}

TEST(Gzip, WithAWrongChecksumOrATailIsAnError) {
  std::string damaged = Gzip("a b\n");
  EXPECT_TRUE(Rejects("damaged", [&] { LinesOf(damaged + "c d\n"); }));
  damaged[damaged.size() - 6] ^= 1;
  EXPECT_TRUE(Rejects("damaged", [&] { LinesOf(damaged); }));
}

TEST(Compression, IsKnownByContentAndMayHaveSeveralStreams) {
  for (const Packing packing : {kGzip, kZstd, kBzip2, kXz}) {
    const std::string first = Pack(packing, {{"text", "a b\nb"}});
    EXPECT_EQ(Edges(first + Pack(packing, {{"text", " c\n"}})), "a>b b>c") << packing.filter;
    EXPECT_TRUE(Refused(Pack(packing, {{"text", "a b\n"}}) + "c d\n", "damaged")) << packing.filter;
  }
}

TEST(Archives, ThatAreCutShortOrDamagedNeverGiveAnotherGraph) {
  std::string text;
  for (int v = 0; v < 40; ++v) text += fmt::format("{} {}\n", v, v * v);
  for (const std::string& whole :
       {Gzip(text), ZstdWithChecksum(text), Pack(kBzip2, {{"text", text}}),
        Pack(kXz, {{"text", text}}), Pack(kZip, {{"1.txt", text}, {"2.txt", "a b\n"}})}) {
    const std::string edges = Edges(whole);
    for (std::size_t at = 1; at < whole.size() && !HasFailure(); ++at) {
      SCOPED_TRACE(fmt::format("{} at {}", Quoted(whole.substr(0, 4)), at));
      EXPECT_TRUE(Refused(whole.substr(0, at), "edges.txt"));
      std::string damaged = whole;
      damaged[at] ^= 4;
      if (!Refused(damaged, "edges.txt")) {
        EXPECT_EQ(Edges(damaged), edges);
      }
    }
  }
}

TEST(Archives, HoldPartsBesideFilesThatAreNone) {
  const std::string part = Gzip("target,source\nc,b\n");
  const std::vector<NamedBytes> files = {{"g/README.md", "About this graph"},
                                         {"g/1.csv", "source,target\na,b\n"},
                                         {"__MACOSX/g/._1.csv", "\0\5"sv},
                                         {"g/2.csv.gz", part}};
  const std::string tar = Pack({.format = ARCHIVE_FORMAT_TAR_USTAR}, files);
  for (const std::string& bytes : {Pack(kZip, files), tar, Gzip(tar)}) {
    EXPECT_EQ(Edges(bytes), "a>b b>c");
    EXPECT_THAT(Read(bytes).notes, Contains(HasSubstr("left out 'g/README.md' and 1 more file")));
  }
  EXPECT_TRUE(Refused(tar.substr(0, 2048), "the tar data is cut short"));
  EXPECT_TRUE(Refused(Pack(kZip, {{"1.txt", "a b\nc\n"}}), "edges.txt/1.txt: line 2: "));
  EXPECT_TRUE(Refused(Pack(kZip, {{"1.txt", "a b\n"}, {"2.gr", "p sp 1 0\n"}}), "no parts of one"));
}

TEST(Zstd, MayHaveALongWindow) {
  // A frame that asks for 256 MiB, and holds one block as it is.
  EXPECT_EQ(Edges("\x28\xB5\x2F\xFD\x00\x90\x21\x00\x00"s + "a b\n"), "a>b");
}

TEST(Archives, AreNotSeenInTextThatStartsLikeOne) {
  EXPECT_EQ(Edges("PK001,PK002\nPK002,PK003\n"), "PK001>PK002 PK002>PK003");
  EXPECT_EQ(Edges("BZh1 x\n"), "BZh1>x");
}

TEST(Archives, HaveTheLastMemberOfEachName) {
  const Scratch scratch;
  const std::string tar =
      Pack({.format = ARCHIVE_FORMAT_TAR_USTAR},
           {{"g.txt", "1 2\n"}, {"h.txt", "2 3\n"}, {"./g.txt", "3 4\n"}, {"g.txt", "4 5\n"}});
  EXPECT_EQ(Edges(ReadGraph({scratch.Write("g.tgz", Gzip(tar))})), "2>3 4>5");
  EXPECT_TRUE(Refused(tar, "'g.txt' is replaced by a later member"));
}

TEST(Archives, AreNestedOnlySoDeep) {
  std::string bytes = "a b\n";
  for (int depth = 0; depth < graph::kMaxArchiveNesting; ++depth) bytes = Gzip(bytes);
  EXPECT_EQ(Edges(bytes), "a>b");
  EXPECT_TRUE(Refused(Gzip(bytes), "nested more than 8 deep"));
}

TEST(Folders, AreReadInTheNaturalOrderOfTheirParts) {
  const Scratch scratch;
  EXPECT_TRUE(Rejects("there is no file in it", [&] { ReadGraph({scratch.Path("")}); }));
  scratch.Write("part-10.csv", "from,to\nc,d\n");
  scratch.Write("part-2.csv.gz", Gzip("from,to\na,b\n"));
  scratch.Write("part-3.csv", "");
  scratch.Write("_SUCCESS", "x");
  scratch.Write(".part-10.csv.crc", "crc");
  EXPECT_EQ(Edges(ReadGraph({scratch.Path("")})), "a>b c>d");
}

TEST(Binaries, AreRefusedWithTheWayToLoadThem) {
  EXPECT_TRUE(Refused("PARE\x15\x04", "an encrypted Parquet file; save its edges without"));
  for (const std::string& sheet :
       {std::string("\xD0\xCF\x11\xE0"), Pack(kZip, {{"xl/workbook.xml", "<a/>"}}),
        Pack(kZip, {{"mimetype", "application/vnd.oasis.opendocument.spreadsheet"}})}) {
    EXPECT_TRUE(Refused(sheet, "a spreadsheet; save the sheet that holds the edges as CSV"));
  }
}

}  // namespace
}  // namespace edgewise::test
