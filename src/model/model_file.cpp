#include "model/model_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "model/accelerated_latency.hpp"
#include "model/ensemble.hpp"
#include "model/frail_curves.hpp"
#include "model/json.hpp"
#include "model/kernel_curves.hpp"
#include "model/learnt_surface.hpp"
#include "model/mixture_latency.hpp"
#include "model/neural_curves.hpp"
#include "model/parametric_latency.hpp"
#include "model/pspline_latency.hpp"
#include "model/report_file.hpp"
#include "model/step_latency.hpp"

namespace plateau {
namespace {

using Fields = Document::Fields;

constexpr std::string_view kFormat = "plateau-model";
constexpr double kVersion = 1;

constexpr std::array<std::string_view, 4> kCoverages{"everything", "one_patient", "coefficients",
                                                     "nothing"};

/// 64-bit FNV-1a, in hexadecimal. It catches accidents, not forgery.
std::string checksum(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), hash, 16).ptr};
}

Document save_matrix(const Matrix& matrix) { return Document::of_numbers(matrix.values()); }

Matrix load_matrix(const Document& saved, std::size_t rows, std::optional<std::size_t> columns) {
  const std::vector<double> values = saved.numbers();
  const std::size_t width = columns.value_or(rows == 0 ? 0 : values.size() / rows);
  require_sound(values.size() == rows * width, "a matrix has a wrong size");
  Matrix matrix(rows, width);
  std::ranges::copy(values, matrix.values().begin());
  return matrix;
}

Document save_uncertainty(const Uncertainty& uncertainty) {
  const BaselineNoise& baseline = uncertainty.baseline();
  Fields fields{{"covariance", save_matrix(uncertainty.covariance().regular)},
                {"flat_directions", save_matrix(uncertainty.covariance().flat)},
                {"baseline_carry", Document::of_numbers(baseline.carry)},
                {"baseline_innovation", Document::of_numbers(baseline.innovation)},
                {"baseline_slopes", save_matrix(baseline.slopes)}};
  if (uncertainty.coverage() != Coverage::everything)
    fields["covers"] = name_of(uncertainty.coverage(), kCoverages);
  return fields;
}

Uncertainty load_uncertainty(const Document& saved, std::size_t size) {
  const Coverage coverage =
      saved.has("covers") ? named<Coverage>(saved["covers"], kCoverages) : Coverage::everything;
  if (coverage == Coverage::nothing && saved["covariance"].numbers().empty())
    return Uncertainty::unknown();
  require_sound(size <= kMaxCoefficients, "it has too many coefficients");
  std::vector<double> carry = saved["baseline_carry"].numbers();
  const std::size_t nodes = carry.size();
  require_sound(nodes <= kMaxNodes, "its baseline has too many nodes");
  return {{load_matrix(saved["covariance"], size, size),
           load_matrix(saved["flat_directions"], size, std::nullopt)},
          {std::move(carry), saved["baseline_innovation"].numbers(nodes),
           load_matrix(saved["baseline_slopes"], size, nodes)},
          coverage};
}

void load_latency(const Document& saved, Model& model) {
  const std::string& kind = saved["kind"].text();
  require_sound(model.encoding.designs.size() > model.latency_design(), "it has no latency");
  if (kind == "distribution") {
    model.latency =
        ParametricLatency::load(saved, model.encoding.designs.size() - model.latency_design());
  } else if (kind == "frailty") {
    const std::string& inner = saved["conditional"]["kind"].text();
    require_sound(inner == "distribution" || inner == "pspline", "its frailties are malformed");
    load_latency(saved["conditional"], model);
    FrailCurves::load(saved, model);
  } else if (kind == "pspline") {
    model.latency = PSplineLatency::load(saved, model);
  } else if (kind == "normal_mixture") {
    model.latency = MixtureLatency::load(saved, model);
  } else if (kind == "accelerated") {
    model.latency = AcceleratedLatency::load(saved, model);
  } else if (kind == "kernel") {
    KernelCurves::load(saved, model);
  } else if (kind == "networks") {
    NeuralCurves::load(saved, model);
  } else {
    require_sound(kind == "steps", "its latency is not known");
    model.latency = StepLatency::load(saved, model);
  }
}

/// What a prediction needs.
Fields save_curves(const Model& model) {
  Fields fields{{"encoding", save_encoding(model.encoding)},
                {"coefficients", Document::of_numbers(model.coefficients)},
                {"latency", model.latency->save()}};
  if (auto surface = model.surface ? model.surface->save_apart() : std::nullopt)
    fields["learner"] = std::move(*surface);
  return fields;
}

void load_curves(const Document& saved, Model& model) {
  if (saved.has("encoding")) model.encoding = load_encoding(saved["encoding"]);
  model.coefficients = saved["coefficients"].numbers(model.encoding.coefficient_count());
  model.uncertainty = saved.has("uncertainty")
                          ? load_uncertainty(saved["uncertainty"], model.coefficients.size())
                          : Uncertainty::unknown();
  load_latency(saved["latency"], model);
  if (saved.has("learner"))
    model.surface = LearntSurface::load(saved["learner"], model.encoding.designs[0]);
}

void load_ensemble(const Document& saved, Model& model) {
  require_sound(saved.items().size() <= kMaxEnsemble, "its ensemble is too large");
  for (const Document& entry : saved.items()) {
    Model member = member_at(model, {});
    load_curves(entry, member);
    require_sound(member.encoding.inputs.size() == model.encoding.inputs.size() &&
                      member.latency->is_stepped() == model.latency->is_stepped(),
                  "its ensemble is of another model");
    model.ensemble.push_back(std::move(member));
  }
}

Model load_body(const Document& saved) {
  Model model;
  model.structure = named<Structure>(saved["structure"], kStructureNames);
  model.link = named<Link>(saved["link"], kLinkNames);
  load_curves(saved, model);
  model.follow_up = saved["follow_up"].number();
  for (const double position : saved["fixed"].numbers()) {
    require_sound(position >= 0 && position < static_cast<double>(model.coefficients.size()),
                  "a fixed coefficient is unknown");
    model.fixed.push_back(static_cast<std::size_t>(position));
  }
  if (saved.has("life_table"))
    model.life_table = std::make_shared<LifeTable>(LifeTable::load(saved["life_table"]));
  if (saved.has("cluster"))
    model.cluster =
        cluster_input(saved["cluster"]["name"].text(), saved["cluster"]["labels"].texts());
  if (saved.has("ensemble")) load_ensemble(saved["ensemble"], model);
  model.report = load_report(saved["report"]);
  if (const Table* posterior = model.posterior()) {
    for (const char* name : {"estimate", "lower", "upper", "p"})
      require_sound(
          posterior->at(name, "a sampled model").numbers.size() > model.coefficients.size(),
          "its posterior is malformed");
    require_sound(model.report.tables["draws"].row_count() > 0, "it has no draws");
  }
  return model;
}

void check_header(const Document& file) {
  const auto* fields = std::get_if<Fields>(&file.value());
  if (fields == nullptr || !fields->contains("format") || file["format"].text() != kFormat) {
    fail(Fault::model_file, "This is JSON, but not a model file. Use a file that plateau saved.");
  }
  const double version = file["version"].number();
  if (version > kVersion) {
    fail(Fault::model_file, "The model file has format version ", version,
         ", but this library reads up to version ", kVersion, ". Upgrade plateau.");
  }
  require_sound(version == kVersion, "its version is not known");
  require_sound(file["checksum"].text() == checksum(to_json(file["model"])),
                "its contents do not match its checksum");
}

}  // namespace

std::string model_file_text(const Document& body) {
  const std::string json = to_json(body);
  return concat(R"({"format": ")", kFormat, R"(", "version": )", kVersion, R"(, "checksum": ")",
                checksum(json), R"(", "model": )", json, "}\n");
}

std::string save_model(const Model& model) {
  const bool holds_patients =
      model.latency->holds_patients() || (model.surface && model.surface->holds_patients());
  if (holds_patients && model.setting(kAllowPatientData) != "true") {
    fail(Fault::option,
         "This model predicts from its patients' rows, so a saved copy would hold them. If that is "
         "acceptable, fit it with option allow_patient_data true.");
  }
  Fields body = save_curves(model);
  body["structure"] = name_of(model.structure, kStructureNames);
  body["link"] = name_of(model.link, kLinkNames);
  body["uncertainty"] = save_uncertainty(model.uncertainty);
  Document::List ensemble;
  const std::string encoding = to_json(body["encoding"]);
  for (const Model& member : model.ensemble) {
    Fields fields = save_curves(member);
    if (to_json(fields["encoding"]) == encoding) fields.erase("encoding");
    ensemble.emplace_back(std::move(fields));
  }
  if (!ensemble.empty()) body["ensemble"] = std::move(ensemble);
  body["follow_up"] = model.follow_up;
  body["fixed"] = Document::of_numbers(std::vector<double>(model.fixed.begin(), model.fixed.end()));
  if (model.life_table) body["life_table"] = model.life_table->save();
  if (model.cluster)
    body["cluster"] = Fields{{"name", model.cluster->name}, {"labels", model.cluster->labels}};
  body["report"] = save_report(model.report);
  return model_file_text(std::move(body));
}

Model load_model(std::string_view text) {
  if (text.size() > kMaxModelFileBytes) {
    fail(Fault::limit, "The model is longer than the limit of ", kMaxModelFileBytes, " bytes.");
  }
  const Document file = parse_json(text);
  check_header(file);
  try {
    return load_body(file["model"]);
  } catch (const Error& error) {
    if (error.fault() == Fault::model_file) throw;
    fail(Fault::model_file, "The model file is damaged. ", error.what());
  }
}

}  // namespace plateau
