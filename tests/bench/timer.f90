! As timer.cpp, from Fortran.
program timer
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use plateau
  implicit none

  type(plateau_options) :: options(2)  ! for fitting, then for the task
  type(plateau_table) :: data
  type(plateau_model) :: model
  type(plateau_scorer) :: scorer
  real(real64), allocatable :: patients(:, :), estimates(:), seconds(:)
  real(real64) :: budget
  character(4096) :: task, path, word
  character(:), allocatable :: text
  integer :: i, which, runs
  integer(int64) :: first, start, finish, rate

  which = 1
  do i = 4, command_argument_count()
    call get_command_argument(i, word)
    if (word == "--") then
      which = 2
    else
      call options(which)%set(word(:index(word, "=") - 1), word(index(word, "=") + 1:))
    end if
  end do
  call get_command_argument(1, word)
  read (word, *) budget
  call get_command_argument(2, task)
  call get_command_argument(3, path)
  data = plateau_read_csv(path)
  if (all(task /= ["read   ", "fit    ", "compare"])) model = plateau_fit(data, options(1))
  if (task == "load") text = model%save_to_text()
  if (task == "score") call prepare_scoring()

  allocate (seconds(5000))
  call system_clock(first, rate)
  do runs = 1, size(seconds)
    call system_clock(start)
    call run_task()
    call system_clock(finish)
    seconds(runs) = real(finish - start, real64) / real(rate, real64)
    if (real(finish - first, real64) > budget * real(rate, real64)) exit
  end do
  seconds = seconds(:min(runs, size(seconds)))
  if (task == "score") seconds = seconds / size(patients, 2)
  print *, minval(seconds, [(2 * count(seconds <= seconds(i)) > size(seconds), i=1, size(seconds))])

contains

  subroutine prepare_scoring()
    integer :: input
    scorer = model%scorer(options(2))
    allocate (patients(scorer%input_count(), data%row_count()), estimates(scorer%output_count()))
    do input = 1, size(patients, 1)
      patients(input, :) = data%numbers(scorer%input_name(input))
    end do
  end subroutine

  subroutine run_task()
    type(plateau_model) :: made
    type(plateau_table) :: results
    integer :: row
    select case (task)
    case ("read")
      results = plateau_read_csv(path)
    case ("fit")
      made = plateau_fit(data, options(1))
      results = made%table("coefficients")
    case ("compare")
      results = plateau_compare(data, options(1))
    case ("predict")
      results = model%predict(data, options(2))
    case ("score")
      do row = 1, size(patients, 2)
        call scorer%score(patients(:, row), estimates)
      end do
    case ("simulate")
      results = model%simulate(data, options(2))
    case ("evaluate")
      results = plateau_evaluate(model, data, options(2))
    case ("report")
      text = plateau_report(model, data, options(2))
    case ("save")
      text = model%save_to_text()
    case ("load")
      made = plateau_load_from_text(text)
    case default
      results = plateau_analyse(task, model, data, options(2))
    end select
    call results%free()
    call made%free()
  end subroutine
end program timer
