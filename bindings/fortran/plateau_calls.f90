!> What every call does: convert text, and report a failure.
module plateau_calls
  use plateau_c
  implicit none

  !> Texts as C takes them. It must have the target attribute.
  type :: text_list
    character(:, kind=c_char), allocatable :: packed
    type(c_ptr), allocatable :: starts(:)
  end type

  interface
    pure integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  !> As with stat= on allocate, a failure stops the program unless the caller takes the status.
  subroutine check(code, status)
    integer(c_int), intent(in) :: code
    integer, intent(out), optional :: status
    character(:), allocatable :: message
    if (present(status)) then
      status = code
    else if (code /= 0) then
      call copy_text(c_last_error(), message)
      error stop "plateau: " // message
    end if
  end subroutine

  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, kind=c_char) :: c_text
    c_text = trim(text) // c_null_char
  end function

  subroutine pack_texts(texts, list)
    character(*), intent(in) :: texts(:)
    type(text_list), intent(out), target :: list
    integer(c_int64_t) :: i, first, width
    width = len(texts) + 1
    allocate (character(width * size(texts, kind=c_int64_t)) :: list%packed)
    allocate (list%starts(size(texts)))
    do i = 1, size(texts)
      first = (i - 1) * width + 1
      list%packed(first:i * width) = c_text(texts(i))
      list%starts(i) = c_loc(list%packed(first:first))
    end do
  end subroutine

  !> Copies `length` bytes, or all up to the NUL. A null pointer gives "".
  subroutine copy_text(start, text, length)
    type(c_ptr), intent(in) :: start
    character(:), allocatable, intent(out) :: text
    integer(c_int64_t), intent(in), optional :: length
    character(kind=c_char), pointer :: bytes(:)
    integer(c_int64_t) :: i, count
    count = 0
    if (present(length)) then
      count = length
    else if (c_associated(start)) then
      count = c_strlen(start)
    end if
    allocate (character(count) :: text)
    if (count > 0) call c_f_pointer(start, bytes, [count])
    do i = 1, count
      text(i:i) = bytes(i)
    end do
  end subroutine

  !> Copies a plateau_text, and frees it.
  subroutine take_text(handle, text)
    type(c_ptr), intent(in) :: handle
    character(:), allocatable, intent(out) :: text
    call copy_text(c_text_data(handle), text, c_text_size(handle))
    call c_text_free(handle)
  end subroutine

  subroutine name_at(getter, handle, position, name, status)
    procedure(by_position) :: getter
    type(c_ptr), intent(in) :: handle
    integer, intent(in) :: position
    character(:), allocatable, intent(out) :: name
    integer, intent(out), optional :: status
    type(c_ptr) :: start
    start = c_null_ptr
    call check(getter(handle, wide(position) - 1, start), status)
    call copy_text(start, name)
  end subroutine

  subroutine format_with(writer, handle, format, text, status)
    procedure(by_name) :: writer
    type(c_ptr), intent(in) :: handle
    character(*), intent(in), optional :: format
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: status
    type(c_ptr) :: written
    if (present(format)) then
      call check(writer(handle, c_text(format), written), status)
    else
      call check(writer(handle, c_text("text"), written), status)
    end if
    call take_text(written, text)
  end subroutine

  !> C is told one length for both arrays, so it cannot see that they differ.
  logical function one_for_each_name(names, count, status)
    character(*), intent(in) :: names(:)
    integer, intent(in) :: count
    integer, intent(out), optional :: status
    one_for_each_name = size(names) == count
    if (one_for_each_name) return
    call check(c_refuse_argument(c_text("There must be one column or field for each name.")), &
               status)
  end function

  !> Gives 0 on failure, which the call that follows then reports.
  integer function count_of(counter, handle)
    procedure(counts) :: counter
    type(c_ptr), intent(in) :: handle
    integer(c_int64_t) :: count
    if (counter(handle, count) /= 0) count = 0
    count_of = int(count)
  end function

  elemental integer(c_int64_t) function wide(number)
    integer, intent(in) :: number
    wide = number
  end function
end module plateau_calls
