!> Tables and options.
module plateau_tables
  use plateau_calls
  implicit none

  !> Named columns of numbers or text. A new variable is a table with no columns.
  type :: plateau_table
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: add_numbers, add_text, add_matrix
    procedure :: row_count, column_count, column_name, is_text, numbers, codes
    procedure :: text => cell_text, format => format_table, free => free_table
  end type

  abstract interface
    !> Told how far a call has got, from 0 to 1. Returns .false. to cancel it.
    logical function plateau_progress(stage, fraction)
      import
      character(*), intent(in) :: stage
      real(c_double), intent(in) :: fraction
    end function
  end interface

  !> Settings by name. A new variable has them all at their defaults.
  type :: plateau_options
    type(c_ptr) :: handle = c_null_ptr
    logical, private :: freed = .false.
  contains
    procedure, private :: set_text, set_number, set_integer, set_logical, set_numbers, set_table
    generic :: set => set_text, set_number, set_integer, set_logical, set_numbers, set_table
    procedure :: set_progress, free => free_options
  end type

contains

  !> Reads a UTF-8 CSV file, working out its separator, decimal mark and header row.
  type(plateau_table) function plateau_read_csv(path, options, status) result(table)
    character(*), intent(in) :: path
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_table_read_csv(c_text(path), handle_of(options), table%handle), status)
  end function

  !> Reads the contents of a CSV file.
  type(plateau_table) function plateau_parse_csv(text, options, status) result(table)
    character(*), intent(in) :: text
    type(plateau_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call check(c_table_parse_csv(text, len_trim(text, c_int64_t), handle_of(options), &
                                 table%handle), status)
  end function

  !> Lists every option with its type, default and help.
  type(plateau_table) function plateau_describe_options(status) result(table)
    integer, intent(out), optional :: status
    call check(c_options_describe(table%handle), status)
  end function

  !> Creates a handle on first use. If that fails, the null handle fails the call that follows.
  type(c_ptr) function created(create, handle)
    procedure(from_nothing) :: create
    type(c_ptr), intent(inout) :: handle
    if (.not. c_associated(handle)) then
      if (create(handle) /= 0) handle = c_null_ptr
    end if
    created = handle
  end function

  !> NaN marks a missing value.
  subroutine add_numbers(table, name, values, status)
    class(plateau_table), intent(inout) :: table
    character(*), intent(in) :: name
    real(c_double), intent(in) :: values(:)
    integer, intent(out), optional :: status
    call check(c_table_add_numbers(created(c_table_create, table%handle), c_text(name), values, &
                                   wide(size(values))), status)
  end subroutine

  !> A blank text is a missing value.
  subroutine add_text(table, name, values, status)
    class(plateau_table), intent(inout) :: table
    character(*), intent(in) :: name, values(:)
    integer, intent(out), optional :: status
    type(text_list), target :: list
    call pack_texts(values, list)
    call check(c_table_add_text(created(c_table_create, table%handle), c_text(name), list%starts, &
                                wide(size(values))), status)
  end subroutine

  !> Adds values(:, j) as the column names(j), for every j.
  subroutine add_matrix(table, names, values, status)
    class(plateau_table), intent(inout) :: table
    character(*), intent(in) :: names(:)
    real(c_double), intent(in) :: values(:, :)
    integer, intent(out), optional :: status
    integer(c_int32_t), parameter :: column_major = 0
    type(text_list), target :: list
    if (.not. one_for_each_name(names, size(values, 2), status)) return
    call pack_texts(names, list)
    call check(c_table_add_matrix(created(c_table_create, table%handle), list%starts, values, &
                                  wide(size(values, 1)), wide(size(values, 2)), column_major), &
               status)
  end subroutine

  integer function row_count(table)
    class(plateau_table), intent(in) :: table
    row_count = count_of(c_table_row_count, table%handle)
  end function

  integer function column_count(table)
    class(plateau_table), intent(in) :: table
    column_count = count_of(c_table_column_count, table%handle)
  end function

  function column_name(table, column, status) result(name)
    class(plateau_table), intent(in) :: table
    integer, intent(in) :: column
    integer, intent(out), optional :: status
    character(:), allocatable :: name
    call name_at(c_table_column_name, table%handle, column, name, status)
  end function

  logical function is_text(table, name, status)
    class(plateau_table), intent(in) :: table
    character(*), intent(in) :: name
    integer, intent(out), optional :: status
    integer(c_int32_t) :: flag
    flag = 0
    call check(c_table_is_text(table%handle, c_text(name), flag), status)
    is_text = flag /= 0
  end function

  !> A copy of a numeric column. Missing values are NaN.
  function numbers(table, name, status)
    class(plateau_table), intent(in) :: table
    character(*), intent(in) :: name
    integer, intent(out), optional :: status
    real(c_double), allocatable :: numbers(:)
    integer(c_int) :: code
    allocate (numbers(table%row_count()))
    code = c_table_get_numbers(table%handle, c_text(name), numbers, wide(size(numbers)))
    if (code /= 0) numbers = [real(c_double) ::]
    call check(code, status)
  end function

  !> A code for each row of a text column: rows with one code hold one text, and -1 is missing.
  function codes(table, name, status)
    class(plateau_table), intent(in) :: table
    character(*), intent(in) :: name
    integer, intent(out), optional :: status
    integer(c_int32_t), allocatable :: codes(:)
    integer(c_int) :: code
    allocate (codes(table%row_count()))
    code = c_table_get_codes(table%handle, c_text(name), codes, wide(size(codes)))
    if (code /= 0) codes = [integer(c_int32_t) ::]
    call check(code, status)
  end function

  !> One cell of a text column, or "" if it is missing.
  function cell_text(table, name, row, status) result(text)
    class(plateau_table), intent(in) :: table
    character(*), intent(in) :: name
    integer, intent(in) :: row
    integer, intent(out), optional :: status
    character(:), allocatable :: text
    type(c_ptr) :: start
    start = c_null_ptr
    call check(c_table_get_text(table%handle, c_text(name), wide(row) - 1, start), status)
    call copy_text(start, text)
  end function

  !> Writes the table out as "text" (the default), "markdown", "html", "csv" or "json".
  function format_table(table, format, status) result(text)
    class(plateau_table), intent(in) :: table
    character(*), intent(in), optional :: format
    integer, intent(out), optional :: status
    character(:), allocatable :: text
    call format_with(c_table_format, table%handle, format, text, status)
  end function

  impure elemental subroutine free_table(table)
    class(plateau_table), intent(inout) :: table
    call c_table_free(table%handle)
    table%handle = c_null_ptr
  end subroutine

  !> C takes a null handle for the defaults, so freed options must not pass for them.
  type(c_ptr) function handle_of(options)
    type(plateau_options), intent(in), optional :: options
    handle_of = c_null_ptr
    if (.not. present(options)) return
    handle_of = options%handle
    if (options%freed .and. .not. c_associated(handle_of)) then
      error stop "plateau: the options have been freed."
    end if
  end function

  subroutine set_text(options, name, value, status)
    class(plateau_options), intent(inout) :: options
    character(*), intent(in) :: name, value
    integer, intent(out), optional :: status
    call check(c_options_set(created(c_options_create, options%handle), c_text(name), &
                             c_text(value)), status)
  end subroutine

  subroutine set_number(options, name, value, status)
    class(plateau_options), intent(inout) :: options
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: status
    call check(c_options_set_number(created(c_options_create, options%handle), c_text(name), &
                                    value), status)
  end subroutine

  subroutine set_integer(options, name, value, status)
    class(plateau_options), intent(inout) :: options
    character(*), intent(in) :: name
    integer, intent(in) :: value
    integer, intent(out), optional :: status
    call check(c_options_set_integer(created(c_options_create, options%handle), c_text(name), &
                                     wide(value)), status)
  end subroutine

  subroutine set_logical(options, name, value, status)
    class(plateau_options), intent(inout) :: options
    character(*), intent(in) :: name
    logical, intent(in) :: value
    integer, intent(out), optional :: status
    call check(c_options_set_boolean(created(c_options_create, options%handle), c_text(name), &
                                     merge(1_c_int32_t, 0_c_int32_t, value)), status)
  end subroutine

  subroutine set_numbers(options, name, values, status)
    class(plateau_options), intent(inout) :: options
    character(*), intent(in) :: name
    real(c_double), intent(in) :: values(:)
    integer, intent(out), optional :: status
    call check(c_options_set_numbers(created(c_options_create, options%handle), c_text(name), &
                                     values, wide(size(values))), status)
  end subroutine

  subroutine set_table(options, name, table, status)
    class(plateau_options), intent(inout) :: options
    character(*), intent(in) :: name
    type(plateau_table), intent(in) :: table
    integer, intent(out), optional :: status
    call check(c_options_set_table(created(c_options_create, options%handle), c_text(name), &
                                   table%handle), status)
  end subroutine

  !> Sets the callback of the calls that are given these options, or without one, removes it.
  subroutine set_progress(options, callback, status)
    class(plateau_options), intent(inout) :: options
    procedure(plateau_progress), optional :: callback
    integer, intent(out), optional :: status
    type(c_ptr) :: handle
    handle = created(c_options_create, options%handle)
    if (present(callback)) then
      call check(c_options_set_progress(handle, c_funloc(relay), c_funloc(callback)), status)
    else
      call check(c_options_set_progress(handle, c_null_funptr, c_null_funptr), status)
    end if
  end subroutine

  integer(c_int32_t) function relay(payload, stage, fraction) bind(c, name="")
    type(c_funptr), value :: payload
    type(c_ptr), value :: stage
    real(c_double), value :: fraction
    procedure(plateau_progress), pointer :: callback
    character(:), allocatable :: name
    call c_f_procpointer(payload, callback)
    call copy_text(stage, name)
    relay = merge(0_c_int32_t, 1_c_int32_t, callback(name, fraction))
  end function

  impure elemental subroutine free_options(options)
    class(plateau_options), intent(inout) :: options
    call c_options_free(options%handle)
    options%handle = c_null_ptr
    options%freed = .true.
  end subroutine
end module plateau_tables
