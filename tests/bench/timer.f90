! As timer.cpp, from Fortran.
program timer
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use plateau
  implicit none

  type(plateau_options) :: options(2)  ! for fitting, then for predicting
  type(plateau_table) :: data
  type(plateau_model) :: model
  type(plateau_scorer) :: scorer
  real(real64), allocatable :: patients(:, :), estimates(:), seconds(:)
  character(4096) :: task, word
  integer :: i, which
  integer(int64) :: start, finish, rate

  which = 1
  do i = 3, command_argument_count()
    call get_command_argument(i, word)
    if (word == "--") then
      which = 2
    else
      call options(which)%set(word(:index(word, "=") - 1), word(index(word, "=") + 1:))
    end if
  end do
  call get_command_argument(1, task)
  call get_command_argument(2, word)
  data = plateau_read_csv(word)
  model = plateau_fit(data, options(1))
  scorer = model%scorer(options(2))
  allocate (patients(scorer%input_count(), data%row_count()), seconds(0))
  allocate (estimates(scorer%output_count()))
  do i = 1, size(patients, 1)
    patients(i, :) = data%numbers(scorer%input_name(i))
  end do

  do while (size(seconds) < 3 .or. sum(seconds) < 1)
    call system_clock(start, rate)
    call run_task()
    call system_clock(finish)
    seconds = [seconds, real(finish - start, real64) / real(rate, real64)]
  end do
  if (task == "score") seconds = seconds / size(patients, 2)
  print *, minval(seconds, [(2 * count(seconds <= seconds(i)) > size(seconds), i=1, size(seconds))])

contains

  subroutine run_task()
    type(plateau_model) :: fitted
    type(plateau_table) :: results
    integer :: row
    select case (task)
    case ("fit")
      fitted = plateau_fit(data, options(1))
      results = fitted%table("coefficients")
    case ("predict")
      results = model%predict(data, options(2))
    case ("evaluate")
      results = plateau_evaluate(model, data, options(2))
    case default
      do row = 1, size(patients, 2)
        call scorer%score(patients(:, row), estimates)
      end do
    end select
    call results%free()
    call fitted%free()
  end subroutine
end program timer
