#include "model/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/limits.hpp"
#include "table/table_writer.hpp"

namespace plateau {
namespace {

using Json = nlohmann::json;

/// Builds a Document from parser events. The library's own tree allocates in its destructor, which
/// would end the host process when memory runs out.
class DocumentBuilder final : public Json::json_sax_t {
 public:
  Document take() { return std::move(root_); }

  bool null() override { return add(Document()); }
  bool boolean(bool value) override { return add(value ? 1.0 : 0.0); }
  bool number_integer(number_integer_t value) override { return add(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(static_cast<double>(value)); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Document::Fields()); }
  bool start_array(std::size_t /*size*/) override { return open(Document::List()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  /// The parser's own value went through the host's locale, so read the digits again.
  bool number_float(number_float_t /*value*/, const string_t& spelling) override {
    const char mark = spelling.find(',') == std::string::npos ? '.' : ',';
    const std::optional<double> value = parse_number(spelling, mark);
    return value && add(*value);
  }

  bool key(string_t& name) override {
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    fail(Fault::model_file, "This is not a whole model file: it stops being JSON at byte ",
         position, ". Use a file that plateau saved.");
  }

 private:
  Document& place(Document value) {
    if (++count_ > kMaxModelFileValues) {
      fail(Fault::limit, "The model file holds more than the limit of ", kMaxModelFileValues,
           " values.");
    }
    if (open_.empty()) return root_ = std::move(value);
    Document::Value& parent = open_.back()->value();
    if (auto* list = std::get_if<Document::List>(&parent))
      return list->emplace_back(std::move(value));
    return std::get<Document::Fields>(parent)[key_] = std::move(value);
  }

  bool add(Document value) {
    place(std::move(value));
    return true;
  }

  bool open(Document container) {
    require_sound(open_.size() < kMaxModelFileNesting, "it nests too deeply");
    open_.push_back(&place(std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Document root_;
  std::vector<Document*> open_;
  std::string key_;
  std::size_t count_ = 0;
};

void append(const Document& document, const std::string& indent, std::string& json) {
  const Document::Value& value = document.value();
  const std::string inner = indent + ' ';
  if (const auto* number = std::get_if<double>(&value)) {
    json += format_number(*number);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    json += json_string(*text);
  } else if (const auto* list = std::get_if<Document::List>(&value)) {
    json += '[';
    for (const Document& item : *list) {
      if (&item != list->data()) json += ", ";
      append(item, indent, json);
    }
    json += ']';
  } else {
    json += '{';
    const char* separator = "\n";
    for (const auto& [name, field] : document.fields()) {
      json += concat(std::exchange(separator, ",\n"), inner, json_string(name), ": ");
      append(field, inner, json);
    }
    json += document.fields().empty() ? "}" : concat("\n", indent, "}");
  }
}

}  // namespace

std::string to_json(const Document& document) {
  std::string json;
  append(document, "", json);
  return json;
}

Document parse_json(std::string_view text) {
  DocumentBuilder builder;
  require_sound(Json::sax_parse(text, &builder), "it is not JSON");
  return builder.take();
}

}  // namespace plateau
