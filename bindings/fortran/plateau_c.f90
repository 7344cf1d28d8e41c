!> The functions of plateau.h, as they are. Module plateau is the one to use.
module plateau_c
  use, intrinsic :: iso_c_binding
  implicit none

  ! Most functions share a few shapes.
  abstract interface
    type(c_ptr) function gives_text() bind(c)
      import
    end function
    subroutine frees(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
    integer(c_int) function from_nothing(out) bind(c)
      import
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function from_one(handle, out) bind(c)
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function from_two(first, second, out) bind(c)
      import
      type(c_ptr), value :: first, second
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function from_three(first, second, third, out) bind(c)
      import
      type(c_ptr), value :: first, second, third
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function analyses(model, data, name, options, out) bind(c)
      import
      type(c_ptr), value :: model, data, options
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function by_name(handle, name, out) bind(c)
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function by_position(handle, position, out) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int64_t), value :: position
      type(c_ptr), intent(inout) :: out
    end function
    integer(c_int) function counts(handle, out) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int64_t), intent(out) :: out
    end function
    integer(c_int) function takes_numbers(handle, name, values, count) bind(c)
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: values(*)
      integer(c_int64_t), value :: count
    end function
  end interface

  procedure(gives_text), bind(c, name="plateau_last_error") :: c_last_error
  procedure(gives_text), bind(c, name="plateau_version") :: c_version
  procedure(frees), bind(c, name="plateau_text_free") :: c_text_free
  procedure(frees), bind(c, name="plateau_options_free") :: c_options_free
  procedure(frees), bind(c, name="plateau_table_free") :: c_table_free
  procedure(frees), bind(c, name="plateau_model_free") :: c_model_free
  procedure(frees), bind(c, name="plateau_scorer_free") :: c_scorer_free
  procedure(from_nothing), bind(c, name="plateau_options_create") :: c_options_create
  procedure(from_nothing), bind(c, name="plateau_options_describe") :: c_options_describe
  procedure(from_nothing), bind(c, name="plateau_table_create") :: c_table_create
  procedure(from_one), bind(c, name="plateau_model_save_to_text") :: c_model_save_to_text
  procedure(from_two), bind(c, name="plateau_fit") :: c_fit
  procedure(from_two), bind(c, name="plateau_specify") :: c_specify
  procedure(from_two), bind(c, name="plateau_compare") :: c_compare
  procedure(from_two), bind(c, name="plateau_likelihood_ratio") :: c_likelihood_ratio
  procedure(from_two), bind(c, name="plateau_model_draw") :: c_model_draw
  procedure(from_two), bind(c, name="plateau_scorer_create") :: c_scorer_create
  procedure(from_three), bind(c, name="plateau_predict") :: c_predict
  procedure(from_three), bind(c, name="plateau_likelihood") :: c_likelihood
  procedure(from_three), bind(c, name="plateau_simulate") :: c_simulate
  procedure(from_two), bind(c, name="plateau_model_with_replicates") :: c_model_with_replicates
  procedure(from_three), bind(c, name="plateau_evaluate") :: c_evaluate
  procedure(from_three), bind(c, name="plateau_report") :: c_report
  procedure(analyses), bind(c, name="plateau_analyse") :: c_analyse
  procedure(analyses), bind(c, name="plateau_plot") :: c_plot
  procedure(by_name), bind(c, name="plateau_table_format") :: c_table_format
  procedure(by_name), bind(c, name="plateau_model_table") :: c_model_table
  procedure(by_name), bind(c, name="plateau_model_summary") :: c_model_summary
  procedure(by_position), bind(c, name="plateau_table_column_name") :: c_table_column_name
  procedure(by_position), bind(c, name="plateau_scorer_input_name") :: c_scorer_input_name
  procedure(counts), bind(c, name="plateau_table_row_count") :: c_table_row_count
  procedure(counts), bind(c, name="plateau_table_column_count") :: c_table_column_count
  procedure(counts), bind(c, name="plateau_scorer_input_count") :: c_scorer_input_count
  procedure(counts), bind(c, name="plateau_scorer_output_count") :: c_scorer_output_count
  procedure(takes_numbers), bind(c, name="plateau_options_set_numbers") :: c_options_set_numbers
  procedure(takes_numbers), bind(c, name="plateau_table_add_numbers") :: c_table_add_numbers

  interface
    integer(c_int) function c_refuse_argument(message) bind(c, name="plateau_refuse_argument")
      import
      character(kind=c_char), intent(in) :: message(*)
    end function
    type(c_ptr) function c_text_data(text) bind(c, name="plateau_text_data")
      import
      type(c_ptr), value :: text
    end function
    integer(c_int64_t) function c_text_size(text) bind(c, name="plateau_text_size")
      import
      type(c_ptr), value :: text
    end function
    integer(c_int) function c_options_set(options, name, value) bind(c, name="plateau_options_set")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*), value(*)
    end function
    integer(c_int) function c_options_set_number(options, name, value) &
        bind(c, name="plateau_options_set_number")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
    end function
    integer(c_int) function c_options_set_integer(options, name, value) &
        bind(c, name="plateau_options_set_integer")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: value
    end function
    integer(c_int) function c_options_set_boolean(options, name, value) &
        bind(c, name="plateau_options_set_boolean")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), value :: value
    end function
    integer(c_int) function c_options_set_table(options, name, table) &
        bind(c, name="plateau_options_set_table")
      import
      type(c_ptr), value :: options, table
      character(kind=c_char), intent(in) :: name(*)
    end function
    integer(c_int) function c_options_set_progress(options, callback, payload) &
        bind(c, name="plateau_options_set_progress")
      import
      type(c_ptr), value :: options
      type(c_funptr), value :: callback, payload
    end function
    integer(c_int) function c_table_add_text(table, name, values, count) &
        bind(c, name="plateau_table_add_text")
      import
      type(c_ptr), value :: table
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(in) :: values(*)
      integer(c_int64_t), value :: count
    end function
    integer(c_int) function c_table_add_matrix(table, names, values, rows, columns, layout) &
        bind(c, name="plateau_table_add_matrix")
      import
      type(c_ptr), value :: table
      type(c_ptr), intent(in) :: names(*)
      real(c_double), intent(in) :: values(*)
      integer(c_int64_t), value :: rows, columns
      integer(c_int32_t), value :: layout
    end function
    integer(c_int) function c_table_read_csv(path, options, out) &
        bind(c, name="plateau_table_read_csv")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function c_table_parse_csv(bytes, size, options, out) &
        bind(c, name="plateau_table_parse_csv")
      import
      character(kind=c_char), intent(in) :: bytes(*)
      integer(c_int64_t), value :: size
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function c_table_is_text(table, name, out) bind(c, name="plateau_table_is_text")
      import
      type(c_ptr), value :: table
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
    end function
    integer(c_int) function c_table_get_numbers(table, name, out, capacity) &
        bind(c, name="plateau_table_get_numbers")
      import
      type(c_ptr), value :: table
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(out) :: out(*)
      integer(c_int64_t), value :: capacity
    end function
    integer(c_int) function c_table_get_codes(table, name, out, capacity) &
        bind(c, name="plateau_table_get_codes")
      import
      type(c_ptr), value :: table
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(out) :: out(*)
      integer(c_int64_t), value :: capacity
    end function
    integer(c_int) function c_table_get_text(table, name, row, out) &
        bind(c, name="plateau_table_get_text")
      import
      type(c_ptr), value :: table
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: row
      type(c_ptr), intent(inout) :: out
    end function
    integer(c_int) function c_model_save(model, path) bind(c, name="plateau_model_save")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: path(*)
    end function
    integer(c_int) function c_model_load(path, out) bind(c, name="plateau_model_load")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function c_model_load_from_memory(bytes, size, out) &
        bind(c, name="plateau_model_load_from_memory")
      import
      character(kind=c_char), intent(in) :: bytes(*)
      integer(c_int64_t), value :: size
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function c_model_with_coefficients(model, values, count, out) &
        bind(c, name="plateau_model_with_coefficients")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: values(*)
      integer(c_int64_t), value :: count
      type(c_ptr), intent(out) :: out
    end function
    integer(c_int) function c_scorer_level(scorer, input, label, out) &
        bind(c, name="plateau_scorer_level")
      import
      type(c_ptr), value :: scorer
      integer(c_int64_t), value :: input
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), intent(out) :: out
    end function
    integer(c_int) function c_scorer_read_fields(scorer, names, fields, count, inputs, &
        input_count) bind(c, name="plateau_scorer_read_fields")
      import
      type(c_ptr), value :: scorer
      type(c_ptr), intent(in) :: names(*), fields(*)
      integer(c_int64_t), value :: count, input_count
      real(c_double), intent(out) :: inputs(*)
    end function
    integer(c_int) function c_scorer_score(scorer, inputs, input_count, estimates, lower, upper, &
        statuses, capacity) bind(c, name="plateau_scorer_score")
      import
      type(c_ptr), value :: scorer
      real(c_double), intent(in) :: inputs(*)
      integer(c_int64_t), value :: input_count, capacity
      real(c_double), intent(out) :: estimates(*)
      real(c_double), intent(out), optional :: lower(*), upper(*)
      integer(c_int32_t), intent(out), optional :: statuses(*)
    end function
    integer(c_int) function c_evaluate_pair(first, second, data, options, out) &
        bind(c, name="plateau_evaluate_pair")
      import
      type(c_ptr), value :: first, second, data, options
      type(c_ptr), intent(out) :: out
    end function
  end interface
end module plateau_c
