!> Models and scorers.
module plateau_models
  use plateau_tables
  implicit none

  !> A cure model. It never changes, so threads may share it.
  type :: plateau_model
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: summary, predict, save_to_text, with_coefficients, draw, likelihood, simulate
    procedure :: table => model_table, scorer => make_scorer, save => save_model, free => free_model
  end type

  !> Scores one patient at a time. It never changes, so threads may share it.
  type :: plateau_scorer
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: input_count, input_name, level, read_fields, output_count, score
    procedure :: free => free_scorer
  end type

contains

  !> A maximum at infinity is a result, not a failure: read the model's table "warnings".
  type(plateau_model) function plateau_fit(data, options, status) result(model)
    type(plateau_table), intent(in) :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_fit(data%handle, handle_of(options), model%handle), status)
  end function

  !> Makes a parametric model without fitting: the option "fixed" gives every coefficient.
  type(plateau_model) function plateau_specify(covariates, options, status) result(model)
    type(plateau_table), intent(in) :: covariates
    type(plateau_options), intent(in) :: options
    integer, intent(out), optional :: status
    call check(c_specify(covariates%handle, handle_of(options), model%handle), status)
  end function

  type(plateau_model) function plateau_load(path, status) result(model)
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    call check(c_model_load(c_text(path), model%handle), status)
  end function

  type(plateau_model) function plateau_load_from_text(text, status) result(model)
    character(*), intent(in) :: text
    integer, intent(out), optional :: status
    call check(c_model_load_from_memory(text, len(text, c_int64_t), model%handle), status)
  end function

  !> Fits each of the options "latency_models" with each of "structures", and ranks them by AIC.
  type(plateau_table) function plateau_compare(data, options, status) result(table)
    type(plateau_table), intent(in) :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_compare(data%handle, handle_of(options), table%handle), status)
  end function

  type(plateau_table) function plateau_likelihood_ratio(smaller, larger, status) result(table)
    type(plateau_model), intent(in) :: smaller, larger
    integer, intent(out), optional :: status
    call check(c_likelihood_ratio(smaller%handle, larger%handle, table%handle), status)
  end function

  !> One of the model's results, such as "coefficients", "statistics" or "warnings".
  type(plateau_table) function model_table(model, name, status) result(table)
    class(plateau_model), intent(in) :: model
    character(*), intent(in) :: name
    integer, intent(out), optional :: status
    call check(c_model_table(model%handle, c_text(name), table%handle), status)
  end function

  !> The main results as "text" (the default), "json" or "csv".
  function summary(model, format, status) result(text)
    class(plateau_model), intent(in) :: model
    character(*), intent(in), optional :: format
    integer, intent(out), optional :: status
    character(:), allocatable :: text
    call format_with(c_model_summary, model%handle, format, text, status)
  end function

  subroutine save_model(model, path, status)
    class(plateau_model), intent(in) :: model
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    call check(c_model_save(model%handle, c_text(path)), status)
  end subroutine

  function save_to_text(model, status) result(text)
    class(plateau_model), intent(in) :: model
    integer, intent(out), optional :: status
    character(:), allocatable :: text
    type(c_ptr) :: handle
    call check(c_model_save_to_text(model%handle, handle), status)
    call take_text(handle, text)
  end function

  !> Predicts the option "quantity" for every row of data, in order.
  type(plateau_table) function predict(model, data, options, status) result(table)
    class(plateau_model), intent(in) :: model
    type(plateau_table), intent(in) :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_predict(model%handle, data%handle, handle_of(options), table%handle), status)
  end function

  type(plateau_model) function with_coefficients(model, values, status) result(copy)
    class(plateau_model), intent(in) :: model
    real(c_double), intent(in) :: values(:)
    integer, intent(out), optional :: status
    call check(c_model_with_coefficients(model%handle, values, wide(size(values)), copy%handle), &
               status)
  end function

  type(plateau_table) function draw(model, options, status) result(table)
    class(plateau_model), intent(in) :: model
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_model_draw(model%handle, handle_of(options), table%handle), status)
  end function

  type(plateau_table) function likelihood(model, data, options, status) result(table)
    class(plateau_model), intent(in) :: model
    type(plateau_table), intent(in) :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_likelihood(model%handle, data%handle, handle_of(options), table%handle), status)
  end function

  type(plateau_table) function simulate(model, covariates, options, status) result(table)
    class(plateau_model), intent(in) :: model
    type(plateau_table), intent(in) :: covariates
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_simulate(model%handle, covariates%handle, handle_of(options), table%handle), &
               status)
  end function

  impure elemental subroutine free_model(model)
    class(plateau_model), intent(inout) :: model
    call c_model_free(model%handle)
    model%handle = c_null_ptr
  end subroutine

  !> Prepares to score one patient at a time, with the options of a prediction.
  type(plateau_scorer) function make_scorer(model, options, status) result(scorer)
    class(plateau_model), intent(in) :: model
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_scorer_create(model%handle, handle_of(options), scorer%handle), status)
  end function

  integer function input_count(scorer)
    class(plateau_scorer), intent(in) :: scorer
    input_count = count_of(c_scorer_input_count, scorer%handle)
  end function

  integer function output_count(scorer)
    class(plateau_scorer), intent(in) :: scorer
    output_count = count_of(c_scorer_output_count, scorer%handle)
  end function

  function input_name(scorer, input, status) result(name)
    class(plateau_scorer), intent(in) :: scorer
    integer, intent(in) :: input
    integer, intent(out), optional :: status
    character(:), allocatable :: name
    call name_at(c_scorer_input_name, scorer%handle, input, name, status)
  end function

  !> The number that stands for a level of an input that is a factor.
  real(c_double) function level(scorer, input, label, status)
    class(plateau_scorer), intent(in) :: scorer
    integer, intent(in) :: input
    character(*), intent(in) :: label
    integer, intent(out), optional :: status
    call check(c_scorer_level(scorer%handle, wide(input) - 1, c_text(label), level), status)
  end function

  !> Turns a patient's named fields into inputs. Each is a number, a level or a date, as text.
  function read_fields(scorer, names, fields, status) result(inputs)
    class(plateau_scorer), intent(in) :: scorer
    character(*), intent(in) :: names(:), fields(:)
    integer, intent(out), optional :: status
    real(c_double), allocatable :: inputs(:)
    type(text_list), target :: name_list, field_list
    allocate (inputs(scorer%input_count()))
    if (.not. one_for_each_name(names, size(fields), status)) return
    call pack_texts(names, name_list)
    call pack_texts(fields, field_list)
    call check(c_scorer_read_fields(scorer%handle, name_list%starts, field_list%starts, &
                                    wide(size(names)), inputs, wide(size(inputs))), status)
  end function

  !> Each result array has an entry per time. Give both lower and upper to get intervals.
  subroutine score(scorer, inputs, estimates, statuses, lower, upper, status)
    class(plateau_scorer), intent(in) :: scorer
    real(c_double), intent(in), contiguous :: inputs(:)
    real(c_double), intent(out), contiguous :: estimates(:)
    integer(c_int32_t), intent(out), contiguous, optional :: statuses(:)
    real(c_double), intent(out), contiguous, optional :: lower(:), upper(:)
    integer, intent(out), optional :: status
    integer :: room
    room = size(estimates)
    if (present(statuses)) room = min(room, size(statuses))
    if (present(lower)) room = min(room, size(lower))
    if (present(upper)) room = min(room, size(upper))
    call check(c_scorer_score(scorer%handle, inputs, wide(size(inputs)), estimates, lower, upper, &
                              statuses, wide(room)), status)
  end subroutine

  impure elemental subroutine free_scorer(scorer)
    class(plateau_scorer), intent(inout) :: scorer
    call c_scorer_free(scorer%handle)
    scorer%handle = c_null_ptr
  end subroutine
end module plateau_models
