!> plateau for Fortran 2018: cure models for survival data.
!>
!> Texts are UTF-8, and lose their trailing blanks. Positions count from 1. A failed call stops the
!> program with its message, unless it is given the optional argument `status`. Free each table,
!> options, model and scorer once; assignment copies the handle, not what it holds.
module plateau
  use plateau_analyses
  implicit none
  private

  public :: plateau_table, plateau_options, plateau_model, plateau_scorer, plateau_progress
  public :: plateau_read_csv, plateau_parse_csv, plateau_describe_options
  public :: plateau_fit, plateau_specify, plateau_load, plateau_load_from_text
  public :: plateau_compare, plateau_likelihood_ratio, plateau_last_error, plateau_version
  public :: plateau_analyse, plateau_plot, plateau_evaluate, plateau_evaluate_pair, plateau_report
  public :: plateau_with_replicates

  !> The values of `status`. plateau.h says what each means.
  integer, parameter, public :: &
    plateau_ok = 0, plateau_error_argument = 1, plateau_error_option = 2, plateau_error_data = 3, &
    plateau_error_file = 4, plateau_error_model_file = 5, plateau_error_fit = 6, &
    plateau_error_limit = 7, plateau_cancelled = 8, plateau_error_memory = 9, &
    plateau_error_internal = 10

  !> How one prediction went.
  integer, parameter, public :: &
    plateau_row_ok = 0, plateau_row_outside_range = 1, plateau_row_beyond_follow_up = 2, &
    plateau_row_not_reached = 3, plateau_row_not_identified = 4, plateau_row_missing_value = 5, &
    plateau_row_unknown_level = 6, plateau_row_invalid_value = 7

contains

  !> The message of this thread's last failure.
  function plateau_last_error() result(message)
    character(:), allocatable :: message
    call copy_text(c_last_error(), message)
  end function

  function plateau_version() result(version)
    character(:), allocatable :: version
    call copy_text(c_version(), version)
  end function
end module plateau
