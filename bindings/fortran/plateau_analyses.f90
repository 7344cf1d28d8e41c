!> Analyses, validation and reports.
module plateau_analyses
  use plateau_models
  implicit none

contains

  !> Runs an analysis by name. Leave out the model or the data if it does not need them.
  type(plateau_table) function plateau_analyse(name, model, data, options, status) result(table)
    character(*), intent(in) :: name
    type(plateau_model), intent(in), optional :: model
    type(plateau_table), intent(in), optional :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    table%handle = analysed(c_analyse, name, model, data, options, status)
  end function

  !> Draws an analysis as SVG.
  function plateau_plot(name, model, data, options, status) result(svg)
    character(*), intent(in) :: name
    type(plateau_model), intent(in), optional :: model
    type(plateau_table), intent(in), optional :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    character(:), allocatable :: svg
    call take_text(analysed(c_plot, name, model, data, options, status), svg)
  end function

  type(c_ptr) function analysed(run, name, model, data, options, status)
    procedure(analyses) :: run
    character(*), intent(in) :: name
    type(plateau_model), intent(in), optional :: model
    type(plateau_table), intent(in), optional :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(plateau_model) :: given_model
    type(plateau_table) :: given_data
    analysed = c_null_ptr
    if (present(model)) given_model = model
    if (present(data)) given_data = data
    if (present(model) .and. .not. c_associated(given_model%handle)) then
      call check(c_refuse_argument(c_text("The model has been freed, or was never made.")), status)
    else
      call check(run(given_model%handle, given_data%handle, c_text(name), handle_of(options), &
                     analysed), status)
    end if
  end function

  !> Measures how well a model predicts the rows: a row for each metric and time.
  type(plateau_table) function plateau_evaluate(model, data, options, status) result(table)
    type(plateau_model), intent(in) :: model
    type(plateau_table), intent(in) :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_evaluate(model%handle, data%handle, handle_of(options), table%handle), status)
  end function

  !> The first model's metrics less the second's.
  function plateau_evaluate_pair(first, second, data, options, status) result(table)
    type(plateau_model), intent(in) :: first, second
    type(plateau_table), intent(in) :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(plateau_table) :: table
    call check(c_evaluate_pair(first%handle, second%handle, data%handle, handle_of(options), &
                               table%handle), status)
  end function

  !> Every analysis of a model and its data, as one self-contained HTML page.
  function plateau_report(model, data, options, status) result(html)
    type(plateau_model), intent(in) :: model
    type(plateau_table), intent(in) :: data
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    character(:), allocatable :: html
    type(c_ptr) :: handle
    call check(c_report(model%handle, data%handle, handle_of(options), handle), status)
    call take_text(handle, html)
  end function

  !> Copies a model, adding a table from its analysis "bootstrap" to any replicates that it has.
  type(plateau_model) function plateau_with_replicates(model, replicates, status) result(copy)
    type(plateau_model), intent(in) :: model
    type(plateau_table), intent(in) :: replicates
    integer, intent(out), optional :: status
    call check(c_model_with_replicates(model%handle, replicates%handle, copy%handle), status)
  end function
end module plateau_analyses
