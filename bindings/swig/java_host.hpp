// Values and failures, to and from the JVM.
#pragma once

#include <jni.h>

#include <bit>

#include "cell.hpp"
#include "values.hpp"

namespace plateau::glue {

class Host {
 public:
  explicit Host(JNIEnv* java) : java_(java) {}

  static Cell* cell(jlong address) { return std::bit_cast<Cell*>(address); }
  static jlong give(Cell* cell) { return std::bit_cast<jlong>(cell); }

  std::string text(jbyteArray bytes) const {
    std::string text(length(bytes), '\0');
    java_->GetByteArrayRegion(bytes, 0, array_length(text.size()),
                              reinterpret_cast<jbyte*>(text.data()));
    return text;
  }
  std::vector<double> numbers(jdoubleArray array) const {
    std::vector<double> values(length(array));
    java_->GetDoubleArrayRegion(array, 0, array_length(values.size()), values.data());
    return values;
  }

  std::span<double> to_fill(jdoubleArray array, Scratch<double>& scratch) const {
    return scratch.make_room(length(array));
  }
  void filled(jdoubleArray array, std::span<const double> values) const {
    java_->SetDoubleArrayRegion(array, 0, array_length(values.size()), values.data());
  }
  std::span<const double> to_read(jdoubleArray array, Scratch<double>& scratch) const {
    const std::span<double> values = to_fill(array, scratch);
    java_->GetDoubleArrayRegion(array, 0, array_length(values.size()), values.data());
    return values;
  }

  // Each gives null, with Java's own error pending, if the heap is full.
  jbyteArray give(std::string_view text) const {
    const jsize size = array_length(text.size());
    jbyteArray bytes = java_->NewByteArray(size);
    if (bytes != nullptr)
      java_->SetByteArrayRegion(bytes, 0, size, reinterpret_cast<const jbyte*>(text.data()));
    return bytes;
  }
  jdoubleArray give(const std::vector<double>& values) const {
    jdoubleArray array = java_->NewDoubleArray(array_length(values.size()));
    if (array != nullptr) filled(array, values);
    return array;
  }
  jintArray give(const std::vector<int32_t>& values) const {
    const jsize size = array_length(values.size());
    jintArray array = java_->NewIntArray(size);
    if (array != nullptr) java_->SetIntArrayRegion(array, 0, size, values.data());
    return array;
  }

  /// The reference is weak, since a listener may point back at the options that hold it.
  Options::Progress progress(jobject listener) const {
    if (listener == nullptr) return {};
    JavaVM* machine = nullptr;
    java_->GetJavaVM(&machine);
    const std::shared_ptr<_jobject> weak(
        java_->NewWeakGlobalRef(listener), [machine](jweak reference) {
          of_this_thread(machine).java_->DeleteWeakGlobalRef(reference);
        });
    return [machine, weak](const char* stage, double fraction) {
      return of_this_thread(machine).notify(weak.get(), stage, fraction);
    };
  }

  /// Call only while handling an exception. One that a listener threw is left to travel on.
  void raise() const noexcept {
    describe_failure([this](int status, const char* message) {
      if (is_throwing()) return;
      jclass failures = java_->FindClass("plateau/Failures");
      if (failures == nullptr) return;
      jmethodID raise = java_->GetStaticMethodID(failures, "raise", "(I[B)V");
      jbyteArray bytes = raise == nullptr ? nullptr : give(message);
      if (bytes != nullptr) java_->CallStaticVoidMethod(failures, raise, status, bytes);
    });
  }

 private:
  static Host of_this_thread(JavaVM* machine) {
    void* java = nullptr;
    machine->GetEnv(&java, JNI_VERSION_10);
    return Host(static_cast<JNIEnv*>(java));
  }

  std::size_t length(jarray array) const {
    return static_cast<std::size_t>(java_->GetArrayLength(array));
  }
  bool is_throwing() const { return java_->ExceptionCheck() == JNI_TRUE; }

  bool notify(jweak weak, const char* stage, double fraction) const {
    if (is_throwing() || java_->PushLocalFrame(3) != JNI_OK) return false;
    bool go_on = true;
    if (jobject listener = java_->NewLocalRef(weak)) {
      jmethodID update =
          java_->GetMethodID(java_->GetObjectClass(listener), "update", "(Ljava/lang/String;D)Z");
      jstring name = update == nullptr ? nullptr : java_->NewStringUTF(stage);
      go_on =
          name != nullptr && java_->CallBooleanMethod(listener, update, name, fraction) == JNI_TRUE;
    }
    const bool threw = is_throwing();
    java_->PopLocalFrame(nullptr);
    return go_on && !threw;
  }

  JNIEnv* java_;
};

}  // namespace plateau::glue
