#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <filesystem>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

std::string saved_text() { return fit(awkward("01"), both_parts("arm + stage")).save_to_text(); }

plateau_status status_of_loading(const std::string& text) {
  plateau_model* model = nullptr;
  const plateau_status status =
      plateau_model_load_from_memory(text.data(), std::ssize(text), &model);
  plateau_model_free(model);
  return status;
}

}  // namespace

TEST_CASE("a model saved in format 1 opens whole") {
  const Model saved = Model::load(source_path("tests/data/models/v1_cox.json"));
  const Model fresh = fit(
      awkward("04"), {{"incidence", "factor(arm) + ns(age, 3)"}, {"latency", "arm * log(age)"}});
  CHECK_CLOSE(estimates(saved), estimates(fresh), 1e-7);
  CHECK_EQ(warning_codes(saved), "rows_dropped");
  for (const char* column : {"estimate", "lower"}) {
    CHECK_CLOSE(predict(saved, awkward("00"), {{"times", "2"}}).numbers(column),
                predict(fresh, awkward("00"), {{"times", "2"}}).numbers(column), 1e-7);
  }
}

TEST_CASE("a spline model saved in format 1 opens whole, with its life table") {
  const Model saved = Model::load(source_path("tests/data/models/v1_spline.json"));
  CHECK_CLOSE(saved.likelihood(awkward("00")).numbers("loglik")[0], statistic(saved, "loglik"),
              1e-7);
  CHECK_EQ(coefficient(saved, "latency:arm", "fixed"), 1);
  CHECK_EQ(saved.table("profile").row_count(), estimates(saved).size() + 1);
  CHECK_CLOSE(
      predict(saved, table_of({{"age", {59}}}), {{"quantity", "expected_survival"}, {"times", "2"}})
          .numbers("estimate")[0],
      std::exp(-0.022), 1e-9);
}

TEST_CASE("each kind of saved model can be saved again, and predicts what it did") {
  const Table expected = Table::read_csv(source_path("tests/data/saved_predictions.csv"));
  const Texts files = expected.texts("file");
  CHECK_EQ(std::distance(std::filesystem::directory_iterator(source_path("tests/data/models")), {}),
           files.size());
  for (std::size_t row = 0; row < files.size(); ++row) {
    INFO(files[row]);
    const Model model = Model::load(source_path("tests/data/models/" + files[row]));
    CHECK_EQ(Model::load_from_text(model.save_to_text()).summary("json"), model.summary("json"));
    const Table found = predict(model, table_of({{"arm", {1}}, {"age", {55}}}), {{"times", "1"}});
    for (const char* column : {"estimate", "lower", "upper"})
      CHECK_CLOSE(found.numbers(column)[0], expected.numbers(column)[row], 1e-9);
  }
}

TEST_CASE("a cut or altered file is refused, or else loads as the very same model") {
  const std::string text = saved_text();
  for (std::size_t at = 0; at + 2 < text.size(); at += 13) {
    CHECK_EQ(status_of_loading(text.substr(0, at)), PLATEAU_ERROR_MODEL_FILE);
    std::string altered = text;
    altered[at] = static_cast<char>(altered[at] ^ 1);
    if (status_of_loading(altered) != PLATEAU_ERROR_MODEL_FILE) {
      CHECK_EQ(Model::load_from_text(altered).save_to_text(), text);  // a 17th digit, say
    }
  }
  CHECK_REFUSED(Model::load_from_text(std::string(100'000, '[')), "nests too deeply");
  CHECK_REFUSED(Model::load_from_text("{\"a\": 1}"), "not a model file");
  std::string later = text;
  later.replace(later.find("\"version\": 1"), 12, "\"version\": 99");
  CHECK_REFUSED(Model::load_from_text(later), "version 99", "Upgrade");
}

TEST_CASE("reformatting a file does not damage it") {
  std::string text = saved_text();
  std::erase(text, '\n');
  CHECK_EQ(Model::load_from_text(text).save_to_text(), saved_text());
}

TEST_CASE("a failed save leaves the old file whole, and nothing else behind") {
  namespace fs = std::filesystem;
  const fs::path folder = fs::current_path() / "failed_save";
  fs::remove_all(folder);
  fs::create_directory(folder);
  const std::string path = (folder / "modèle.json").string();
  const Model old = fit(awkward("00"));
  old.save(path);
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);

  const Model next = Model::load_from_text(saved_text());
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit nearly_full{1000, original.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &nearly_full);
  const plateau_status status = plateau_model_save(next.handle(), path.c_str());
  setrlimit(RLIMIT_FSIZE, &original);
  CHECK_EQ(status, PLATEAU_ERROR_FILE);
  CHECK_EQ(Model::load(path).save_to_text(), old.save_to_text());
  CHECK_EQ(std::distance(fs::directory_iterator(folder), fs::directory_iterator()), 1);

  next.save(path);
  CHECK_EQ(Model::load(path).save_to_text(), saved_text());
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK_REFUSED(next.save((folder / "absent" / "model.json").string()), "Cannot write");
  fs::remove_all(folder);
}
